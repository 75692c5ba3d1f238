// What an origin keeps in local storage and IndexedDB, and the scripts that copy it out of a page and back in.
// The scripts are text, because the broker's own code knows nothing of the DOM.
import * as z from 'zod';

/** Of JSON, for all of an origin's databases. A sign-in is small; what is larger is a cache. */
const MAX_DATABASE_CHARS = 8 * 2 ** 20;

const KeyPath = z.union([z.string(), z.array(z.string())]);

const Store = z.object({
  name: z.string(),
  keyPath: KeyPath.nullable(),
  autoIncrement: z.boolean(),
  indexes: z.array(z.object({ name: z.string(), keyPath: KeyPath, unique: z.boolean(), multiEntry: z.boolean() })),
  /** Its keys and values as JSON, in which whatever JSON lacks is `[type, contents]`. */
  records: z.string(),
});

export const SiteStorage = z.object({
  storage: z.array(z.tuple([z.string(), z.string()])),
  /** Missing from a sign-in that was saved before Reins read IndexedDB. */
  indexedDb: z
    .object({
      databases: z.array(z.object({ name: z.string(), version: z.number(), stores: z.array(Store) })),
      /** The names of those that are too large, or hold something that cannot be copied, such as a locked key. */
      leftOut: z.array(z.string()),
    })
    .optional(),
});
export type SiteStorage = z.infer<typeof SiteStorage>;

const RESULT_OF = `const resultOf = (request) => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = request.onblocked = reject;
});`;

const ENCODE = `async function encode(value, budget) {
  const spend = (size) => {
    if ((budget.left -= size) < 0) throw new RangeError('Too large');
  };
  const all = async (values) => {
    const encoded = [];
    for (const each of values) encoded.push(await encode(each, budget));
    return encoded;
  };
  const base64 = (bytes) => {
    spend((bytes.length * 4) / 3);
    return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  };
  spend(8 + (typeof value === 'string' ? value.length : 0));
  if (value === null || typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value)) return value;
  const type = Object.prototype.toString.call(value).slice(8, -1);
  if (typeof value !== 'object') return [type, String(value)];
  if (budget.ancestors.has(value)) throw new TypeError('Holds itself');
  budget.ancestors.add(value);
  try {
    if (ArrayBuffer.isView(value)) return [type, base64(new Uint8Array(value.buffer, value.byteOffset, value.byteLength))];
    switch (type) {
      case 'Object': return [type, await all(Object.entries(value).flat())];
      case 'Array': case 'Set': case 'Map': return [type, await all(value)];
      case 'Date': return [type, String(value.getTime())];
      case 'RegExp': return [type, [value.source, value.flags]];
      case 'ArrayBuffer': return [type, base64(new Uint8Array(value))];
      case 'Blob': case 'File': {
        if (value.size > budget.left) spend(value.size);
        const { name, lastModified } = value;
        return [type, { bytes: base64(new Uint8Array(await value.arrayBuffer())), type: value.type, name, lastModified }];
      }
      case 'CryptoKey': {
        const jwk = await crypto.subtle.exportKey('jwk', value);
        return [type, { jwk, algorithm: await encode({ ...value.algorithm }, budget), usages: value.usages }];
      }
      default: throw new TypeError('Cannot be copied');
    }
  } finally {
    budget.ancestors.delete(value);
  }
}`;

const DECODE = `async function decode(encoded) {
  if (!Array.isArray(encoded)) return encoded;
  const [type, contents] = encoded;
  const all = () => Promise.all(contents.map(decode));
  const bufferOf = (base64) => Uint8Array.from(atob(base64), (char) => char.charCodeAt(0)).buffer;
  switch (type) {
    case 'Undefined': return undefined;
    case 'Number': return Number(contents);
    case 'BigInt': return BigInt(contents);
    case 'Object': return Object.fromEntries((await all()).flatMap((key, at, flat) => (at % 2 ? [] : [[key, flat[at + 1]]])));
    case 'Array': return all();
    case 'Set': return new Set(await all());
    case 'Map': return new Map(await all());
    case 'Date': return new Date(Number(contents));
    case 'RegExp': return new RegExp(...contents);
    case 'ArrayBuffer': return bufferOf(contents);
    case 'Blob': return new Blob([bufferOf(contents.bytes)], contents);
    case 'File': return new File([bufferOf(contents.bytes)], contents.name, contents);
    case 'CryptoKey': return crypto.subtle.importKey('jwk', contents.jwk, await decode(contents.algorithm), true, contents.usages);
    default: return new globalThis[type](bufferOf(contents));
  }
}`;

export const LIST_DATABASES = 'indexedDB.databases().then((all) => all.map(({ name }) => name))';

/** Gives a `SiteStorage`. If not all databases fit, the smallest are taken. */
export const READ_STORAGE = `(async () => {
  ${RESULT_OF}
  ${ENCODE}
  async function readStore(database, name, budget) {
    const store = database.transaction(name).objectStore(name);
    const indexes = [...store.indexNames].map((index) => {
      const { keyPath, unique, multiEntry } = store.index(index);
      return { name: index, keyPath, unique, multiEntry };
    });
    const both = await Promise.all([resultOf(store.getAllKeys()), resultOf(store.getAll())]);
    const { keyPath, autoIncrement } = store;
    return { name, keyPath, autoIncrement, indexes, records: JSON.stringify(await encode(both, budget)) };
  }
  async function readDatabase(name) {
    const database = await resultOf(indexedDB.open(name));
    const budget = { left: ${MAX_DATABASE_CHARS}, ancestors: new Set() };
    const stores = [];
    try {
      for (const store of database.objectStoreNames) stores.push(await readStore(database, store, budget));
    } finally {
      database.close();
    }
    return { name, version: database.version, stores, size: JSON.stringify(stores).length };
  }
  const names = await ${LIST_DATABASES};
  const read = (await Promise.allSettled(names.map(readDatabase))).flatMap(({ value }) => value ?? []);
  let room = ${MAX_DATABASE_CHARS};
  const databases = read.sort((one, other) => one.size - other.size).filter(({ size }) => (room -= size) >= 0);
  const leftOut = names.filter((name) => !databases.some((database) => database.name === name));
  return { storage: Object.entries(localStorage), indexedDb: { databases, leftOut } };
})()`;

/** Replaces the local storage, and makes the databases, whose namesakes must have been deleted. */
export const writeStorage = ({ storage, indexedDb }: SiteStorage): string => `(async (storage, databases) => {
  ${RESULT_OF}
  ${DECODE}
  localStorage.clear();
  for (const [key, value] of storage) localStorage.setItem(key, value);
  for (const { name, version, stores } of databases) {
    const contents = await Promise.all(stores.map(({ records }) => decode(JSON.parse(records))));
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => {
      for (const { name, keyPath, autoIncrement, indexes } of stores) {
        if (opening.result.objectStoreNames.contains(name)) opening.result.deleteObjectStore(name);
        const store = opening.result.createObjectStore(name, { keyPath, autoIncrement });
        for (const index of indexes) store.createIndex(index.name, index.keyPath, index);
      }
    };
    const database = await resultOf(opening);
    // An open tab of the site may have made the database again by now, so each store is emptied first.
    for (const [at, [keys, values]] of contents.entries()) {
      const writing = database.transaction(stores[at].name, 'readwrite');
      const store = writing.objectStore(stores[at].name);
      store.clear();
      values.forEach((value, row) => (store.keyPath === null ? store.put(value, keys[row]) : store.put(value)));
      await new Promise((oncomplete, onabort) => Object.assign(writing, { oncomplete, onabort }));
    }
    database.close();
  }
})(${JSON.stringify(storage)}, ${JSON.stringify(indexedDb?.databases ?? [])})`;
