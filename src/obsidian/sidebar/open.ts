import type { App, WorkspaceLeaf } from 'obsidian';

export const SIDEBAR = 'casebook-sidebar';

export const openSidebar = ({ workspace }: App): Promise<WorkspaceLeaf> =>
  workspace.ensureSideLeaf(SIDEBAR, 'right', { active: true, reveal: true });
