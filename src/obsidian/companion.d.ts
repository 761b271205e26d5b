/** Made by the build: the files of the Claude Code plugin, by their path inside its folder. */
declare module 'casebook:companion' {
  const companion: Record<string, string>;
  export default companion;
}
