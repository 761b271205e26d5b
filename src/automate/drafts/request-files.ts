// The Markdown of a skill or an agent. Neither has `allowed-tools` or a permission mode, so neither widens a permission.
import { inert } from '../../text/inert';
import { formatMarkdown } from '../../vault/frontmatter';
import { FREE_TEXT } from '../../history/steps';
import type { Recipe } from '../suggestion';

type RequestRecipe = Extract<Recipe, { kind: 'request' }>;

/** Loading a skill runs `` !`command` `` and a ```` ```! ```` block in a shell, and fills in `$1` and `${NAME}`. */
export const asInstructions = (text: string): string => inert(text).replace(/!(?=`)|\$(?=[\w{])/g, '$&\u200b');

export function draftInstructions({ request, commands }: RequestRecipe): string {
  const wish = `The user asks for this often, in these words:\n\n${asInstructions(request).replace(/^/gm, '> ')}`;
  if (commands.length === 0) return wish;
  const steps = commands.map((command, at) => `${at + 1}. \`${asInstructions(command)}\``).join('\n');
  const gaps = steps.includes(FREE_TEXT) ? ` Fill in each ${FREE_TEXT} for the work at hand.` : '';
  return `${wish}\n\nThese commands usually did it, in this order. Skip what does not apply, and add what is missing.${gaps}\n\n${steps}`;
}

const occasions = ({ phrases }: RequestRecipe): string =>
  asInstructions(`when the user says ${phrases.map((phrase) => `“${phrase}”`).join(' or ')}`);

export const skillFile = (name: string, recipe: RequestRecipe, instructions: string): string =>
  formatMarkdown({
    properties: { name, description: `Use ${occasions(recipe)}.`, 'argument-hint': '[what is different this time]' },
    body: `\n${instructions}\n\nIf a step fails, stop and say why. Details given for this run come before the above: $ARGUMENTS\n`,
  });

/** `tools` narrows what the agent may use. Bash is among them only if the job needed it, and still asks as usual. */
export const agentFile = (name: string, recipe: RequestRecipe, instructions: string): string =>
  formatMarkdown({
    properties: {
      name,
      description: `Reads and judges without changing anything. Use ${occasions(recipe)}.`,
      tools: ['Read', 'Grep', 'Glob', ...(recipe.commands.length > 0 ? ['Bash'] : [])].join(', '),
    },
    body: `\n${instructions}\n\nChange nothing. Report what you find, the most important first, each with its file and line.\n`,
  });
