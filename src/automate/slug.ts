const INITIALS = 'g,kk,n,d,tt,r,m,b,pp,s,ss,,j,jj,ch,k,t,p,h'.split(',');
const VOWELS = 'a,ae,ya,yae,eo,e,yeo,ye,o,wa,wae,oe,yo,u,wo,we,wi,yu,eu,ui,i'.split(',');
const FINALS = ',k,k,k,n,n,n,t,l,k,m,l,l,l,p,l,m,p,p,t,t,ng,t,t,k,t,p,t'.split(',');
const FIRST_SYLLABLE = 0xac00;
const MAX_CHARACTERS = 48;

/** Unicode orders Hangul syllables by initial, then vowel, then final. */
function romanise(syllable: string): string {
  const code = syllable.charCodeAt(0) - FIRST_SYLLABLE;
  const open = Math.floor(code / FINALS.length);
  return [INITIALS[Math.floor(open / VOWELS.length)], VOWELS[open % VOWELS.length], FINALS[code % FINALS.length]].join(
    '',
  );
}

/** Lower-case ASCII and hyphens, the form that Claude Code asks for in the name of a skill or an agent. */
export function slug(...parts: string[]): string {
  const latin = parts
    .join(' ')
    .normalize('NFC')
    .replace(/[가-힣]/g, romanise)
    .toLowerCase();
  return (latin.match(/[a-z\d]+/g) ?? ['request']).join('-').slice(0, MAX_CHARACTERS).replace(/-$/, '');
}

export const guardName = (command: string): string => slug('stop', command);
