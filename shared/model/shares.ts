export const isMostOf = (some: number, all: number): boolean => some >= 3 && 2 * some > all;

/** So many of the site's URLs that their trouble is the site's. */
export const isMuchOf = (some: number, all: number): boolean => some >= 10 && 10 * some > all;
