import { Option } from 'commander';
import { openMachine } from '../../machine/machine';
import { listProblems } from '../../machine/problems';
import { runHelper } from '../../recall/embeddings/helper';
import { ENGINE_DISK_MEGABYTES, megabytesToDownload } from '../../recall/embeddings/install';
import { AREA, MODELS, type ModelName } from '../../recall/embeddings/models';
import { NoteVectors } from '../../recall/embeddings/note-vectors';
import { embeddingsStatus } from '../../recall/embeddings/status';
import { suitableModel, turnOff, turnOn } from '../../recall/embeddings/switch';
import { refreshVault } from '../../refresh/refresh';
import { counted } from '../../text/shorten';
import { openVaultFolder } from '../../vault/folder';
import { openWritableVaultFolder } from '../../vault/writer';
import { confirm } from '../ask';
import { print, printJson, warn, type Define } from '../command';

const PROGRESS_STEP = 500;

async function on({ model, from, yes }: { model?: ModelName; from?: string; yes?: boolean }): Promise<void> {
  const vaultFolder = openWritableVaultFolder(openMachine());
  const name = model ?? (await suitableModel(vaultFolder));
  const { repository, memoryMegabytes } = MODELS[name];
  const megabytes = megabytesToDownload(vaultFolder.machine, name, from);
  print(`The ${name} model, ${repository}, takes about ${memoryMegabytes} MB of memory while Claude Code is in use.`);
  if (megabytes > 0) {
    print(`This downloads about ${megabytes} MB. The engine takes ${ENGINE_DISK_MEGABYTES} MB on disk.`);
    await confirm('Download it?', yes);
  }
  const onProgress = (done: number, total: number): void => {
    if (done % PROGRESS_STEP === 0) warn(`Embedded ${done} of ${counted(total, 'lesson')}.`);
  };
  await refreshVault(vaultFolder);
  await turnOn(vaultFolder, name, { from, onProgress });
  print('Recall now goes by meaning too, and needs no network.');
}

function status({ json }: { json?: boolean }): void {
  const machine = openMachine();
  const { state, text } = embeddingsStatus(machine);
  const { total = 0, missing = 0 } = state === 'off' ? {} : new NoteVectors(openVaultFolder(machine)).follow();
  const problem = listProblems(machine).find(({ area }) => area === AREA)?.message;
  if (json) return printJson({ state, model: machine.config.embeddings, vectors: total - missing, missing, problem });
  print(`Recall goes ${text}.`);
  if (state !== 'off') print(`Vectors: ${total - missing} of ${counted(total, 'lesson')}.`);
  if (problem) print(problem);
}

export const define: Define = (command) => {
  command
    .command('status', { isDefault: true })
    .description('say how prompts are matched now')
    .option('--json', 'print JSON')
    .action(status);

  command
    .command('on')
    .description('download a model and its engine, and embed the notes')
    .addOption(new Option('--model <name>', 'by default, the one for your language').choices(Object.keys(MODELS)))
    .option('--from <folder>', "a copy of the model's repository, to use instead of the hub")
    .option('--yes', 'do not ask before downloading')
    .action(on);

  command
    .command('off')
    .description('go by words alone, and remove what was downloaded')
    .action(async () => {
      await turnOff(openMachine());
      print('Recall goes by words.');
    });

  command.command('helper', { hidden: true }).action(async () => {
    await runHelper(openVaultFolder(openMachine()));
    // Embedding that is still under way has saved every vector so far.
    process.exit(0);
  });
};
