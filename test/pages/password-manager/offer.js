// Shows a menu under the focused field, in one of the ways that password managers do. `<body data-menu>` names the way.
const way = document.body?.dataset.menu;
let box;
let field;

function createMenu() {
  const frame = document.createElement('iframe');
  frame.src = chrome.runtime.getURL('menu.html');
  frame.style.cssText = 'width: 100%; height: 100%; border: 0';
  box = document.createElement('div');
  box.id = 'menu';
  box.attachShadow({ mode: 'closed' }).append(frame);
  document.body.append(box);
  if (way !== 'guarded') return;
  new MutationObserver(() => frame.removeAttribute('srcdoc')).observe(frame, { attributeFilter: ['srcdoc'] });
}

function offer({ target }) {
  if (!target.matches('input')) return box?.style.setProperty('display', 'none');
  field = target;
  if (way !== 'kept') box?.remove();
  if (!box?.isConnected) createMenu();
  const { left, bottom } = field.getBoundingClientRect();
  box.style.cssText = `position: fixed; left: ${left}px; top: ${bottom}px; width: 300px; height: 120px; background: #eee`;
}

if (way) {
  addEventListener('focusin', offer, true);
  if (way === 'each key') addEventListener('input', offer, true);
  addEventListener('message', ({ data }) => {
    if (data === 'menu ready') document.body.dataset.menus = Number(document.body.dataset.menus ?? 0) + 1;
    if (data === 'chosen') field.value = 'saved login';
  });
}
