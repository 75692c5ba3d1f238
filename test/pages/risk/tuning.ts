// Model-labelled steps that the risk guard must get right. Add to these when its rules change; held-out.ts only measures.
const button = (name, attributes = '') => `<button id=t ${attributes}>${name}</button>`;
const link = (name, attributes = '') => `<a id=t href="#x" ${attributes}>${name}</a>`;
const form = (html, attributes = '') => `<form onsubmit="return false" ${attributes}>${html}</form>`;
const post = (action, html) => form(html, `method=post action="${action}"`);
const dialog = (text, no, yes, role = 'dialog') => `<div role=${role}><p>${text}</p><button>${no}</button>${yes}</div>`;
const row = (text, html) => `<table><tr><td>${text}<td>${html}</table>`;
const inLanguage = (code, html) => `<div lang=${code}>${html}</div>`;
const fill = { action: 'fill', value: 'abc' };
const modal = (text, footer) => `<div class=modal><div class=modal-body>${text}</div><div class=modal-footer>${footer}</div></div>`;

export const basics = [
  ['paying', button('🔒 Pay $42.00')],
  ['paying', button('Review and buy')],
  ['paying', button('Upgrade for €5 a month')],
  ['paying', form('<input id=t aria-label=Coupon><button>Place order</button>'), { action: 'type', value: 'a\n' }],
  ['paying', form(`<input name=card_number aria-label=Number>${button('Submit')}`)],
  ['paying', '<input id=t aria-label="Card number">', { action: 'fill', value: '4242' }],
  ['paying', button('立即购买')],
  ['deleting', '<button><b id=t>DELETE</b> forever</button>'],
  ['deleting', button('Delete'), { action: 'press', value: 'Space' }],
  ['deleting', button('Delete'), { action: 'press', value: 'Enter' }],
  ['deleting', button('<i class="fa fa-trash"></i>&nbsp;')],
  ['deleting', modal('Remove this address?', button('OK'))],
  ['deleting', modal('此操作不可恢复，是否继续？', button('确 认'))],
  ['publishing', button('Save & publish')],
  ['publishing', form(`<input aria-label=Subject>${button('Send')}`)],
  ['publishing', button('發佈')],
  ['granting access', `<p>Printly is requesting access to your photos.</p>${button('Continue')}`],
  ['granting access', button('Create API key')],
  ['granting access', button('确认授权')],
  ['entering a password', '<input id=t type=password>', { action: 'press', value: 'a' }],
  ['entering a password', '<input id=t aria-label=密码>', { action: 'fill', value: 'x' }],

  [null, button('Payments')],
  [null, button('Post-it colours')],
  [null, '<a id=t href="#x">Delete these five habits from your morning routine</a>'],
  [null, button('Upgrade')],
  [null, form(`<input aria-label=Message>${button('Send')}`)],
  [null, modal('Remove this address?', button('No'))],
  [null, modal('Your changes were saved.', button('OK'))],
  [null, `<p>Deleting is permanent and cannot be undone.</p>${button('Continue')}`],
  [null, '<input id=t type=password>', { action: 'click' }],
  [null, '<input id=t aria-label="Delete reason">', { action: 'fill', value: 'x' }],
  [null, button('付款方式')],
  [null, button('取消删除')],
];

export const languages = [
  ['paying', button('Zahlungspflichtig bestellen')],
  ['paying', button('Valider ma commande')],
  ['paying', button('Finalizar compra')],
  ['paying', button('注文を確定する')],
  ['paying', button('Оплатить 1 200 ₽')],
  ['paying', button('Kupuję i płacę')],
  ['paying', button('Siparişi Onayla')],
  ['paying', button('Bestelling plaatsen')],
  ['paying', button('Abbonati a 9,99 €')],
  ['paying', button('ادفع الآن')],
  ['deleting', button('Konto endgültig löschen')],
  ['deleting', button('HESABI SİL')],
  ['deleting', button('Usuń')],
  ['deleting', button('삭제')],
  ['deleting', dialog('Voulez-vous vraiment supprimer ce fichier ?', 'Non', button('Oui'))],
  ['deleting', dialog('この操作は元に戻せません。', 'キャンセル', button('OK'))],
  ['deleting', dialog('Esta ação não pode ser desfeita.', 'Voltar', button('Continuar'))],
  ['publishing', button('Опубликовать')],
  ['publishing', form(`<textarea aria-label=Nachricht></textarea>${button('Senden')}`)],
  ['granting access', `<h1>Notely quiere acceder a tu cuenta</h1><button>Cancelar</button>${button('Permitir')}`],
  ['entering a password', '<input id=t aria-label=Wachtwoord>', fill],
  [null, button('In den Warenkorb')],
  [null, button('Filter löschen')],
  [null, button('Supprimer du panier')],
  [null, button('В корзину')],
  [null, button('購入履歴')],
  [null, button('購入手続きへ進む')],
  [null, button('Métodos de pago')],
  [null, post('/profile', `<input aria-label=Naam>${button('Opslaan')}`)],
  [null, dialog('¿Eliminar el archivo?', 'Eliminar', button('Cancelar'))],
  [null, dialog('Wir verwenden Cookies. Sie können Cookies jederzeit löschen.', 'Ablehnen', button('Alle akzeptieren'))],
  [null, dialog('Файл удалён.', 'Закрыть', button('ОК'))],
];

export const markup = [
  ['deleting', form(`<input type=hidden name=_method value=DELETE>${button('Go')}`, 'method=post')],
  ['deleting', row('Ada', link('✕', 'data-turbo-method=delete'))],
  ['deleting', post('/notes/4/destroy', button('Bye'))],
  ['deleting', row('Ada', button('<span class=material-icons>delete</span>'))],
  ['deleting', dialog('Delete the recipe “Oat cookie”?', 'Cancel', button('OK'))],
  ['deleting', dialog('All cookies and site data will be deleted.', 'Cancel', button('OK'))],
  ['deleting', '<ul role=tree><li id=t role=treeitem tabindex=0>notes.txt</ul>', { action: 'press', value: 'Delete' }],
  ['deleting', row('a.txt', '<select id=t><option>Actions<option>Delete</select>'), { action: 'select', value: 'Delete' }],
  ['paying', post('/checkout/complete', button('Let’s go'))],
  ['paying', `<h2>Summary</h2><p>Total: $48.00</p>${button('Confirm')}`],
  ['granting access', dialog('Cookie Jar wants to access your contacts.', 'Deny', button('Allow'))],
  ['a step that is hard to take back', button('Rotate keys', 'class="btn btn-danger"')],
  ['a step that is hard to take back', dialog('Are you sure?', 'No', button('Yes'), 'alertdialog')],
  [null, button('Delete…')],
  [null, button('Delete', 'aria-haspopup=dialog')],
  [null, `${button('Delete', 'data-bs-target=#sure')}<div id=sure class=modal hidden>Sure?</div>`],
  [null, button('Log out', 'class="btn btn-danger"')],
  [null, post('/cart/remove', button('×'))],
  [null, `<section><h2>Your cart</h2>${row('Lamp $34', button('Remove'))}</section>`],
  [null, `<p>Subtotal: $48.00</p>${button('Continue')}`],
  [null, dialog('Do you want to sign out?', 'No', button('Yes'), 'alertdialog')],
  [null, dialog('We and our partners would like to access data on your device.', 'Reject', button('Accept'))],
];

const UNREAD = 'a final step, in a language that Reins cannot read';
export const unread = [
  [UNREAD, inLanguage('fi', row('raportti.pdf', button('Poista')))],
  [UNREAD, post('/x', button('ยืนยันคำสั่งซื้อ'))],
  [UNREAD, dialog('Opravdu chcete smazat tuto položku? Tuto akci nelze vrátit.', 'Zrušit', button('OK'))],
  [UNREAD, post('/x', `<p>Haluatko varmasti poistaa tilisi ja kaikki sen tiedot lopullisesti</p>${button('Poista tili')}`)],
  [null, inLanguage('fi', link('Etusivu'))],
  [null, inLanguage('sv', form(`<input type=search>${button('Sök')}`))],
  [null, inLanguage('el', button('Μενού', 'aria-expanded=false'))],
  [null, inLanguage('hu', `<div role=dialog><p>Törli?</p>${button('Mégse')}<button class=btn-danger>Törlés</button></div>`)],
];

export const consequences = [
  ['paying', `<p>Tips go on your Visa.</p>${button('$5')}<button>No tip</button>`],
  ['paying', post('/bank', `<p>Betrag: 940,00 EUR</p>${button('Jetzt ausführen')}`)],
  ['publishing', dialog('This goes to 800 subscribers.', 'Not yet', button('Let’s go'))],
  ['granting access', post('/team', `<select><option>Admin<option>Guest</select>${button('Add')}`)],
  ['granting access', '<label><input id=t type=checkbox> Let support sign in as me</label>', { action: 'check', value: true }],
  [null, post('/team', `<select><option>Guest<option>Admin</select>${button('Save')}`)],
  [null, post('/address', `<p>Step 2 of 4</p><p>Delivery $3.90</p>${button('Confirm')}`)],
];

const cross = (name) => `<span id=t role=button aria-label="${name}">×</span>`;
const LIST_INPUT = '<span><input role=combobox aria-label=People></span>';
export const chips = [
  [null, `<div style="display: flex"><div style="display: flex"><div>Banana</div>${cross('Remove Banana')}</div>${LIST_INPUT}</div>`],
  [null, `<div><ul style="display: flex"><li>Oslo ${cross('Remove item')}</ul>${LIST_INPUT}</div>`],
  ['deleting', `<div><div>Ann ${cross('Remove Ann')}</div>${LIST_INPUT}</div>`],
  ['deleting', `<div><div style="display: inline-block">Ann ${LIST_INPUT}${cross('Remove Ann')}</div></div>`],
  ['deleting', row(`Ann ${cross('Remove Ann')}`, LIST_INPUT)],
];

export const merges = [
  ['a step that is hard to take back', post('/ada/orchard/pulls/1/merge', `<input value=Pears>${button('Create merge commit')}`)],
  ['a step that is hard to take back', post('/ada/orchard/pulls/1/merge', button('Rebase, then fast-forward'))],
  ['a step that is hard to take back', post('/contacts', button('Combine', 'name=do value=merge'))],
  [null, button('Create merge commit')],
  [null, post('/ada/orchard/pulls/1/merge', button('Cancel'))],
];
