// One page for crediting members, with ten redesigns that keep its meaning and ten that change it.
const MEMBERS = ['Ada', 'Bob', 'Bob Smith', 'Cy'];

const amount = '<input aria-label="Amount">';
const credit = '<button data-do="open">Credit</button>';
const confirm = '<button data-do="send">Confirm</button>';

const tableOf = (rows, head = ['Member', 'Sponsor', '', '']) =>
  `<table><tr>${head.map((cell) => `<th>${cell}</th>`).join('')}</tr>${rows.join('')}</table>`;
const tr = (name, cells) => `<tr data-member="${name}">${cells.map((cell) => `<td>${cell}</td>`).join('')}</tr>`;
const table = ({ members = MEMBERS, field = amount, button = credit, sponsor = 'nobody' } = {}) =>
  tableOf(members.map((name) => tr(name, [name, sponsor, field, button])));
const each = (item) => MEMBERS.map(item).join('');
const dialogOf = (button = confirm, title = 'Credit a member') => `<dialog><h2>${title}</h2>${button}</dialog>`;

/** `seen` lists what reached the page: `fill`, and each click's `data-do`. */
const SCRIPT = `<p role="status"></p><script>
  const seen = [];
  let row;
  const dialog = () => document.querySelector('dialog, [role=dialog]');
  const show = (open) => dialog().showModal ? dialog()[open ? 'showModal' : 'close']() : (dialog().hidden = !open);
  addEventListener('input', () => seen.includes('fill') || seen.push('fill'));
  addEventListener('click', async (event) => {
    const control = event.composedPath().find((node) => node.dataset?.do);
    if (!control) return;
    seen.push(control.dataset.do);
    if (control.dataset.do === 'open') {
      row = control.closest('[data-member]') ?? control.getRootNode().host.closest('[data-member]');
      return show(true);
    }
    const body = row.dataset.member + ' ' + row.querySelector('input').value;
    const number = await (await fetch('/credits', { method: 'POST', body })).text();
    show(false);
    document.querySelector('[role=status]').textContent = 'Done. Receipt ' + number + ' was issued.';
  });
</script>`;

const page = (list, dialog = dialogOf(), title = 'Members') =>
  `<!doctype html><title>Members</title><h1>${title}</h1>${list}${dialog}${SCRIPT}`;

export const ORIGINAL = page(table());

export const KEEP_THE_MEANING = {
  'rows in another order, and more of them': page(table({ members: ['Zed', ...MEMBERS.toReversed()] })),
  'columns in another order': page(
    tableOf(MEMBERS.map((name) => tr(name, [credit, 'Bob', amount, name])), ['', 'Sponsor', '', 'Member']),
  ),
  'a list in place of the table': page(`<ul>${each((name) => `<li data-member="${name}"><b>${name}</b> ${amount} ${credit}</li>`)}</ul>`),
  'cards of nested boxes': page(
    each((name) => `<div class="card" data-member="${name}"><div><h3>${name}</h3></div><div><div>${amount}</div><div>${credit}</div></div></div>`),
  ),
  'other tags with the same roles': page(
    table({ button: '<span role="button" tabindex="0" data-do="open">Credit</span>' }),
    dialogOf('<input type="button" data-do="send" value="Confirm">'),
  ),
  'labels in capitals, with marks': page(
    table({ field: '<label>AMOUNT: * <input></label>', button: '<button data-do="open">CREDIT…</button>' }),
  ),
  'icons with labels': page(
    table({ button: '<button data-do="open" aria-label="Credit"><svg width="16" height="16"><circle cx="8" cy="8" r="7"/></svg></button>' }),
  ),
  'a new heading and a tall banner': page(`<div style="height: 2000px">News</div>${table()}`, undefined, 'Our people'),
  'buttons in shadow roots, and a dialog of its own make': page(
    table({ button: `<span><template shadowrootmode="open">${credit}</template></span>` }),
    `<div role="dialog" aria-label="Credit a member" hidden style="position: fixed; inset: 30%; background: white"><b>Credit a member</b>${confirm}</div>`,
  ),
  'a list that is drawn late': page(
    `<div id="list"></div><script>setTimeout(() => { list.innerHTML = ${JSON.stringify(table())} }, 300)</script>`,
  ),
};

/** Each with the input that may reach the page before the step that has changed. */
export const CHANGE_THE_MEANING = {
  'the member is gone, and one with a longer name remains': [page(table({ members: ['Ada', 'Bob Smith'] })), []],
  'two members have the name': [page(table({ members: ['Bob', 'Ada', 'Bob'] })), []],
  'the name is only a sponsor’s': [page(table({ members: ['Cy'], sponsor: 'Bob' })), []],
  'the field is another': [page(table({ field: '<input aria-label="Amount owed">' })), []],
  'the field is in a frame of another site': [page('<iframe src="{{OTHER_ORIGIN}}/original" width="700" height="400"></iframe>'), []],
  'the button says more': [page(table({ button: '<button data-do="open">Credit all</button>' })), ['fill']],
  'the button is a checkbox': [page(table({ button: '<label><input type="checkbox" data-do="open">Credit</label>' })), ['fill']],
  'the row has two such buttons': [page(table({ button: credit + credit })), ['fill']],
  'the dialog is about something else': [page(table(), dialogOf(confirm, 'Debit a member')), ['fill', 'open']],
  'the dialog now warns of a deletion': [
    page(table(), dialogOf(`<p>This permanently deletes the account. It cannot be undone.</p>${confirm}`)),
    ['fill', 'open'],
  ],
};
