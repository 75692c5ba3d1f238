const step = (action, label, value) => ({ action, target: `label=${label}`, value });
const press = (name) => ({ action: 'click', target: `role=button "${name}"` });

/** One batch for each page. */
export const ORDER_STEPS = [
  [step('fill', 'Name', 'Ada'), step('check', 'Newsletter', false), press('Next')],
  [step('fill', 'Street', '1 Main St'), step('select', 'Country', 'France'), press('Next')],
  [step('check', 'Gift wrap', true), press('Place order')],
];

/** Serves a form of three pages that ends in an order, and gives the first one's address. */
export function serveOrderForm(site) {
  const page = (title, next, fields, button) =>
    site.page(`<title>${title}</title><h1>${title}</h1><form action="${next}">${fields}<button>${button}</button></form>`);
  const done = site.page('<title>Thanks</title><h1>Order received</h1>');
  const review = page('Review', done, '<p>Total $24.00</p><label><input type=checkbox> Gift wrap</label>', 'Place order');
  const country = '<label>Country <select><option>Spain<option>France</select></label>';
  const address = page('Address', review, `<label>Street <input></label>${country}`, 'Next');
  const newsletter = '<label><input type=checkbox checked> Newsletter</label>';
  return page('Contact', address, `<label>Name <input></label>${newsletter}`, 'Next');
}
