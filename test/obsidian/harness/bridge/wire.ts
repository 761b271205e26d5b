// How values cross between the page and the Node process. Data is copied; anything alive goes by reference.
const ENTRY_TESTS = ['isFile', 'isDirectory', 'isSymbolicLink'];

const mapValues = (object, change) => Object.fromEntries(Object.entries(object).map(([k, v]) => [k, change(v)]));
const isPlain = (value) => [Object.prototype, null].includes(Object.getPrototypeOf(value));

/** `refer` gives a reference for a function, a promise or an instance of a class. */
export function encode(value, refer) {
  const each = (item) => encode(item, refer);
  if (value === undefined) return { $: 'undefined' };
  if (typeof value === 'bigint') return { $: 'bigint', digits: String(value) };
  if (typeof value === 'function') return refer(value);
  if (value === null || typeof value !== 'object') return value;
  if (Array.isArray(value)) return value.map(each);
  if (isPlain(value)) return mapValues(value, each);
  if (ArrayBuffer.isView(value)) {
    return { $: 'bytes', base64: Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString('base64') };
  }
  if (value instanceof Date) return { $: 'date', ms: value.getTime() };
  if (value instanceof Error)
    return { $: 'error', fields: each({ ...value, name: value.name, message: value.message }) };
  if (/^(Dirent|(BigInt)?Stats)/.test(value.constructor?.name)) {
    return { $: 'entry', fields: each({ ...value }), is: ENTRY_TESTS.find((test) => value[test]()) };
  }
  return refer(value);
}

export function decode(value, resolve) {
  const each = (item) => decode(item, resolve);
  if (value === null || typeof value !== 'object') return value;
  if (Array.isArray(value)) return value.map(each);
  switch (value.$) {
    case undefined:
      return mapValues(value, each);
    case 'undefined':
      return undefined;
    case 'bigint':
      return BigInt(value.digits);
    case 'bytes':
      return Buffer.from(value.base64, 'base64');
    case 'date':
      return new Date(value.ms);
    case 'error':
      return Object.assign(new Error(), each(value.fields));
    case 'entry':
      return { ...each(value.fields), ...Object.fromEntries(ENTRY_TESTS.map((is) => [is, () => is === value.is])) };
    default:
      return resolve(value);
  }
}
