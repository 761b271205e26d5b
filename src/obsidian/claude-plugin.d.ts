/** Made by the build: the files of the Claude Code plugin, by their path inside its folder. */
declare module 'casebook:claude-plugin' {
  const claudePlugin: Record<string, string>;
  export default claudePlugin;
}
