import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { runQueue } from '../../../src/distill/runner/run';
import { locateProject } from '../../../src/machine/project-key';
import { noticeFolder } from '../../../src/notes/project/folders';
import { readProjects, sameProject } from '../../../src/notes/projects';
import { addSlice, answerTraps } from '../../distill/queue-support';
import { BLOG, scratchNotes, SHOP } from '../support';

async function knownFolder({ noticed = true } = {}) {
  const vault = await scratchNotes();
  const { box, noteStore } = vault;
  const notice = (folder = box.project) => noticeFolder(noteStore.vaultFolder, locateProject(folder));
  const setRemote = (key) => box.write('project/.git/config', `[remote "origin"]\n\turl = https://${key}.git\n`);
  if (noticed) await notice();
  const lesson = await vault.learn('Kept', { project: locateProject(box.project).key });
  const reaches = (folder) =>
    sameProject(readProjects(noteStore.vaultFolder), lesson.project, locateProject(folder).key);
  return { ...vault, notice, setRemote, reaches };
}

describe('a known folder', () => {
  it('keeps its lessons when it gets a remote, and when the remote changes', async () => {
    const { box, notice, setRemote, reaches } = await knownFolder();
    for (const key of [SHOP, BLOG]) {
      setRemote(key);
      expect([await notice(), await notice(), reaches(box.project)]).toEqual([true, false, true]);
    }
  });

  it('keeps the lessons of imported sessions when it gets a remote before any session has started in it', async () => {
    const { box, notice, setRemote, reaches } = await knownFolder({ noticed: false });
    setRemote(SHOP);
    expect([await notice(), reaches(box.project)]).toEqual([true, true]);
  });

  it('stays one project when the session that gave it a remote teaches a lesson', async () => {
    const { box, setRemote, reaches } = await knownFolder();
    setRemote(SHOP);
    box.api.answer = answerTraps;
    addSlice(box, 1, { project: SHOP });
    await runQueue(box.vaultFolder());
    expect([box.list('notes').length, box.list('projects').length, reaches(box.project)]).toEqual([2, 1, true]);
  });

  it('keeps its lessons when it is renamed', async () => {
    const { box, notice, reaches } = await knownFolder();
    fs.renameSync(box.project, `${box.project}-2`);
    await notice(`${box.project}-2`);
    expect(reaches(`${box.project}-2`)).toBe(true);
  });

  it('passes nothing to another repository that is cloned to its place', async () => {
    const { box, notice, setRemote, reaches } = await knownFolder();
    fs.renameSync(box.project, `${box.project}-old`);
    setRemote(BLOG);
    expect([await notice(), reaches(box.project)]).toEqual([false, false]);
  });

  it('is not merged with the project that already has its new key', async () => {
    const { box, learn, notice, setRemote, reaches } = await knownFolder();
    await learn('Of the blog', { project: BLOG });
    setRemote(BLOG);
    expect([await notice(), reaches(box.project)]).toEqual([false, false]);
  });
});
