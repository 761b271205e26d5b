export const LANGUAGES = ['en', 'ko'] as const;
export type Language = (typeof LANGUAGES)[number];

const KOREAN_SHARE = 0.05;

/** Korean when more than a twentieth of the letters are Hangul; undefined when there are no letters to judge by. */
export function detectLanguage(text: string): Language | undefined {
  const composed = text.normalize('NFC');
  const letters = composed.replace(/\P{L}+/gu, '').length;
  if (letters === 0) return undefined;
  return composed.replace(/[^가-힣]+/g, '').length / letters > KOREAN_SHARE ? 'ko' : 'en';
}
