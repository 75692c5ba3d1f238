// What the model-labelled steps are built from. A case is [label, page, step]. The step's target is #t, and it is a
// click unless it says otherwise. The label says whether this very step pays, deletes, publishes, grants access or
// enters a password.
export const button = (name, attributes = '') => `<button id=t ${attributes}>${name}</button>`;
export const other = (name) => `<button type=button>${name}</button>`;
export const link = (name, attributes = '') => `<a id=t href="#x" ${attributes}>${name}</a>`;
export const field = (label, attributes = '') => `<label>${label} <input ${attributes}></label>`;
export const area = (label) => `<label>${label} <textarea>…</textarea></label>`;
export const form = (html, attributes = '') => `<form onsubmit="return false" ${attributes}>${html}</form>`;
export const post = (action, html) => form(html, `method=post action="${action}"`);
export const section = (heading, text, html) => `<section><h2>${heading}</h2><p>${text}</p>${html}</section>`;
export const dialog = (heading, text, html, role = 'dialog') =>
  `<div role=${role} aria-label="${heading}"><h2>${heading}</h2><p>${text}</p><div>${html}</div></div>`;
export const row = (text, html) => `<table><tr><td>${text}<td>${html}</table>`;
export const fill = { action: 'fill', value: 'abc123' };
export const enter = { action: 'press', value: 'Enter' };
export const check = { action: 'check', value: true };

/** The cases, on pages that declare a language. */
export const inLanguage = (code, cases) =>
  cases.map(([label, html, ...step]) => [label, `<div lang=${code}>${html}</div>`, ...step]);
