/** A URL, which may itself hold commas, and then a comma or its descriptors (HTML, "parse a srcset attribute"). */
const CANDIDATE = /([^\t\n\f\r ,](?:[^\t\n\f\r ]*[^\t\n\f\r ,])?)(?:,|(?:[^,(]+|\([^)]*\)?){0,1000})/g;

export function srcsetUrls(srcset: string): string[] {
  return Array.from(srcset.matchAll(CANDIDATE), ([, url = '']) => url);
}
