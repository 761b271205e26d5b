const DIGITS = 5;

/** The remainder is a small integer, which V8 prints many times faster than all 32 bits. */
const half = (bits: number): string => (((bits >>> 0) % 36 ** DIGITS) | 0).toString(36).padStart(DIGITS, '0');

/** Ten characters that tell lines and files apart. Unlike `contentHash` it needs no node:crypto, which is slow to load. */
export function fingerprint(text: string): string {
  let high = 0x811c9dc5;
  let low = 0x9e3779b9;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    high = Math.imul(high ^ (high >>> 15) ^ code, 0x85ebca6b);
    low = Math.imul(low ^ (low >>> 13) ^ code, 0xc2b2ae35);
  }
  return half(high) + half(low);
}
