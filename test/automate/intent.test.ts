import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { intentOf, similarity } from '../../src/automate/requests/intent';

describe('intentOf', () => {
  it.each([
    'commit',
    'Commit this.',
    'git commit',
    'yes, commit the changes please',
    'can you commit everything?',
    'go ahead and comit',
    '커밋해줘',
    '커밋 해 주세요',
    '변경사항 커밋해줘',
    '이거 좀 커밋하자',
    '커밋해줘'.normalize('NFD'),
  ])('reads %s as an order to commit', (prompt) => {
    expect(intentOf(prompt)).toEqual({ terms: ['commit'], mood: 'order' });
  });

  it.each([
    ['run the tests', '테스트 돌려줘'],
    ['review this code', '이 코드 리뷰해줘'],
    ['commit and push', '커밋하고 푸시해줘'],
    ['commit, push and open a pull request', 'PR 만들어줘'],
    ['deploy to staging', '스테이징에 배포해줘'],
    ['회의록 정리해줘', '회의록을 정리해 주세요'],
  ])('finds one meaning in "%s" and "%s"', (one, other) => {
    expect(similarity(intentOf(one).terms, intentOf(other).terms)).toBe(1);
  });

  it.each([
    ...[
      'yes',
      'ok',
      '1',
      'b',
      'y',
      'option 2',
      'yes yes do it',
      'go ahead',
      'continue',
      'try again',
      'looks good, thanks',
    ],
    ...[
      'fix it',
      'fix them all',
      'do both',
      '👍',
      '응',
      '네 진행해주세요',
      '계속해줘',
      'ㅇㅇ',
      '1번',
      '좋아 그렇게 해줘',
      '다시 해줘',
      '고쳐줘',
    ],
  ])('finds no request in %s', (prompt) => {
    expect(intentOf(prompt)).toBeUndefined();
  });

  it('tells an order from a question and a report', () => {
    const moods = ['merge it', 'did you merge?', 'merged', '머지했어'].map((prompt) => intentOf(prompt).mood);
    expect(moods).toEqual(['order', 'question', 'statement', 'statement']);
  });

  it('keeps a refusal apart from the request', () => {
    expect(similarity(intentOf("don't commit").terms, ['commit'])).toBeLessThan(0.6);
  });

  it('ignores what is pasted below the request', () => {
    expect(intentOf('Fix the lint errors:\nsrc/a.ts: unused import').terms).toEqual(['fix', 'lint', 'error']);
  });

  it('gives distinct terms for any text', () => {
    fc.assert(
      fc.property(fc.string({ unit: 'binary' }), (text) => {
        const terms = intentOf(text)?.terms ?? [];
        expect(new Set(terms).size).toBe(terms.length);
      }),
      { seed: 7 },
    );
  });
});
