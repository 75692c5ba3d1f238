// Model-labelled steps that the risk guard must get right. Add to these when its rules change; held-out.ts only measures.
const button = (name) => `<button id=t>${name}</button>`;
const form = (html) => `<form onsubmit="return false">${html}</form>`;
const modal = (text, footer) => `<div class=modal><div class=modal-body>${text}</div><div class=modal-footer>${footer}</div></div>`;

export const tuning = [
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
