import { expect, onTestFinished, test } from 'vitest';
import { lendModel } from '../../../bench/real-models';
import { stopHelper } from '../../../src/recall/embeddings/client';
import { scratch } from '../../support/scratch';

const DISK = 'Prune old Docker images when the disk is full';

// The first run downloads about 270 MB.
test.skipIf(!process.env.REAL_MODELS).each([
  ['english', 'containers are eating all my storage space'],
  ['multilingual', '컨테이너 이미지 때문에 저장 공간이 부족해'],
])(
  'the real %s model finds a lesson that shares no word with the query',
  async (model, query) => {
    const box = await scratch();
    onTestFinished(() => stopHelper(box.machine()));
    box.note(DISK, 'Unused layers pile up.');
    box.note('Dates in reports are in UTC', 'Convert them only for display.');
    const search = async () => JSON.parse((await box.cli(['search', query, '--json'])).stdout);
    expect(await search()).toEqual([]);
    await lendModel(box, model);
    await box.cli(['reindex']);
    expect(await search()).toMatchObject([{ title: DISK }]);
  },
  600_000,
);
