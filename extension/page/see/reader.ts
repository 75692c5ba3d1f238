import { RE2JS } from 're2js';
import Turndown from 'turndown';

// A script of its own, loaded the first time that a page is read or searched by pattern.
const libraries = { RE2JS, Turndown };

declare global {
  var reinsLibraries: typeof libraries;
}

globalThis.reinsLibraries = libraries;
