import { safeName } from '../../vault/file-name';

/** The name of a topic's hub. A link cannot hold `#`, and without it C# would be C. */
export const topicName = (topic: string): string => safeName(topic.replace(/(?<=\w)#/g, '♯'));

/** The same for spellings that differ in case, width, spacing, punctuation or an English plural. */
export const topicKey = (topic: string): string =>
  topicName(topic)
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}+♯]+/gu, '')
    .replace(/(?<=[a-z]{2})ies$/, 'y')
    .replace(/(?<=[a-z]{2}[^sj\d])s$/, '');
