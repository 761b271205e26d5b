/** FNV-1a: for spreading and sampling many short texts, where a cryptographic hash would cost more than the work. */
export function quickHash(text: string, seed = 0): number {
  let sum = 0x811c9dc5 ^ seed;
  for (let at = 0; at < text.length; at++) sum = Math.imul(sum ^ text.charCodeAt(at), 0x01000193);
  return sum >>> 0;
}
