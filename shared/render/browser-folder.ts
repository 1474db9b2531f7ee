import { tmpdir } from 'node:os';
import { makeProcessFolder, removeAbandoned } from '../storage/process-folders.ts';

const STEM = 'sitecensus';

/** For all that one browser writes. */
export const makeBrowserFolder = (): Promise<string> => makeProcessFolder(tmpdir(), STEM);

export const removeAbandonedFolders = (): Promise<void> => removeAbandoned(tmpdir(), STEM);
