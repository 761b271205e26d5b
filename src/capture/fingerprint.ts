/** Ten characters that tell lines and files apart. Unlike `contentHash` it needs no node:crypto, which is slow to load. */
export function fingerprint(text: string): string {
  let high = 0x811c9dc5;
  let low = 0x9e3779b9;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    high = Math.imul(high ^ (high >>> 15) ^ code, 0x85ebca6b);
    low = Math.imul(low ^ (low >>> 13) ^ code, 0xc2b2ae35);
  }
  const half = (bits: number): string => (bits >>> 0).toString(36).padStart(5, '0').slice(-5);
  return half(high) + half(low);
}
