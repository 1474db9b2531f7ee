/** Stands for no URL. */
export const NO_URL = -1;
/** The depth of a URL that no chain of links from a start URL reaches. */
export const ORPHAN = 2 ** 26;

export const oneDeeper = (depth: number): number => Math.min(ORPHAN, depth + 1);

/** A task's id fits a column: it is its URL's number, or for a discovery request a number below `NO_URL`. */
export const isUrl = (taskId: number): boolean => taskId > NO_URL;
export const discoveryId = (index: number): number => NO_URL - 1 - index;
export const discoveryIndex = (taskId: number): number => NO_URL - 1 - taskId;

/** The ids of the archive's files lie far below those. */
const FIRST_FILE = -(2 ** 29);
export const isFile = (taskId: number): boolean => taskId <= FIRST_FILE;
export const fileId = (index: number): number => FIRST_FILE - index;
export const fileIndex = (taskId: number): number => FIRST_FILE - taskId;
