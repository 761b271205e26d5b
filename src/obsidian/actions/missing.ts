import { confirmDeleted, listMissing, restoreMissing } from '../../sync/missing';
import { t } from '../strings';
import { button, prose, row } from '../ui/elements';
import type { Services } from '../work/services';

const FILES_SHOWN = 10;

/** Asks whether the files that disappeared together were deleted. */
export async function askAboutMissing({ connection, dialogs, refresher }: Services): Promise<void> {
  const noteStore = await connection.noteStore();
  const files = listMissing(noteStore);
  dialogs.ask({
    title: t.missing.title,
    action: t.missing.deleted,
    destructive: true,
    draw(content, dialog) {
      prose(content, t.missing.text);
      for (const file of files.slice(0, FILES_SHOWN)) row(content, { title: file });
      const showAll = (): void =>
        dialogs.pick(
          t.missing.title,
          files.map((title) => ({ title, choose() {} })),
        );
      if (files.length > FILES_SHOWN) row(content, { title: t.more(files.length - FILES_SHOWN), onPress: showAll });
      if (!noteStore.vaultFolder.machine.config.remote) return;
      button(content, t.missing.restore, async () => {
        if (await dialog.tryTo(() => refresher.change(restoreMissing))) dialog.close();
      });
    },
    submit: () => refresher.change(confirmDeleted),
  });
}
