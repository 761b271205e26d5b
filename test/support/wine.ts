/** Under `npm run test:windows` there is no Claude Code and no git, and no link can be made. */
export const inWine = process.platform === 'win32' && Boolean(process.env.WINEPREFIX);
