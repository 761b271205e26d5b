// A remote may be written with a name that only this machine knows. Starting git and ssh to ask would cost more than
// the rest of a hook, so their settings are read here.
import path from 'node:path';
import { namesIn, readText } from './files';

/** Both programs stop following includes at some depth, because files can include each other. */
const INCLUDE_DEPTH = 3;

const wildcard = (pattern: string): RegExp =>
  new RegExp(`^${pattern.replace(/[^\w*?]/g, '\\$&').replace(/[*?]/g, (mark) => (mark === '*' ? '.*' : '.'))}$`, 'i');

/** A settings file, with the text of each file that it includes in the place of the line that names it. */
function withIncludes(file: string, includeLine: RegExp, userHome: string, depth = INCLUDE_DEPTH): string {
  const included = (_line: string, named: string): string => {
    const target = path.resolve(path.dirname(file), named.replace(/^~/, userHome));
    const names = namesIn(path.dirname(target)).filter((name) => wildcard(path.basename(target)).test(name));
    return names
      .map((name) => withIncludes(path.join(path.dirname(target), name), includeLine, userHome, depth - 1))
      .join('\n');
  };
  try {
    return depth < 0 ? '' : (readText(file) ?? '').replace(includeLine, included);
  } catch {
    // A sandbox may close these files to a hook, and the remote then counts as it is written.
    return '';
  }
}

const GIT_INCLUDE = /^[ \t]*path\s*=\s*"?([^"\r\n]*[^"\s]).*/gim;
const SSH_INCLUDE = /^[ \t]*Include[\s=]+"?([^"\r\n]*[^"\s]).*/gim;

/** git's `url.<base>.insteadOf`, where the longest match wins. */
export function expandShortUrl(url: string, repositoryConfig: string, userHome: string): string {
  const files = ['.config/git/config', '.gitconfig'].map((name) => path.join(userHome, name));
  const config = [...files.map((file) => withIncludes(file, GIT_INCLUDE, userHome)), repositoryConfig].join('\n');
  const [rule] = [...config.matchAll(/^[ \t]*\[url "([^"]+)"\]([^[]*)/gim)]
    .flatMap(([, base = '', section = '']) =>
      [...section.matchAll(/^[ \t]*insteadOf\s*=\s*"?([^"\s]+)/gim)].map(([, short = '']) => ({ base, short })),
    )
    .filter(({ short }) => url.startsWith(short))
    .sort((a, b) => b.short.length - a.short.length);
  return rule ? rule.base + url.slice(rule.short.length) : url;
}

/** The host that a clone over https would name, for one that `~/.ssh/config` has a `HostName` for. */
export function realSshHost(alias: string, userHome: string): string {
  const config = withIncludes(path.join(userHome, '.ssh', 'config'), SSH_INCLUDE, userHome);
  const hostName = config
    .split(/^[ \t]*(?=(?:Host|Match)[\s=])/im)
    .filter((block) =>
      /^Host[\s=]+(.*)/i
        .exec(block)?.[1]
        ?.match(/[^\s"]+/g)
        ?.some((pattern) => wildcard(pattern).test(alias)),
    )
    .map((block) => /^[ \t]*HostName[\s=]+"?([^\s"]+)/im.exec(block)?.[1])
    .find(Boolean);
  // Hosts offer ssh on port 443 under a second name.
  const host =
    hostName
      ?.replaceAll('%h', alias)
      .toLowerCase()
      .replace(/^(?:alt)?ssh\./, '') ??
    alias.replace(/^(?:alt)?ssh\.(?=(?:github\.com|gitlab\.com|bitbucket\.org)$)/i, '');
  return /^[\d.]+$/.test(host) || host.endsWith(`.${alias}`) ? alias : host;
}
