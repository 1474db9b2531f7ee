const LINK_KEYS = new Set(['logo', 'image', 'thumbnailUrl', 'contentUrl']);
const HAS_LINK_KEY = new RegExp(`"(?:${[...LINK_KEYS].join('|')})"`);
/** The keys also take a caption, a template or a node's name. */
const FILE_URL = /^(?!.*[{}])(?:https?:\/\/|\/|[^\s:]+\.\w{2,5}(?:\?|$))/is;
const FARTHEST = 20_000;

/** Calls `found` with each picture and media file that structured data names. What is not JSON names none. */
export function findJsonLdUrls(json: string, found: (url: string, offset: number) => void): void {
  let offset = 0;
  const name = (url: string): void => {
    if (!FILE_URL.test(url)) return;
    // Its slashes may be escaped, so it is found by its last name. The search is short, or it could be quadratic.
    const lastName = /[\w.-]*$/.exec(url.slice(-100))?.[0] ?? '';
    offset += Math.max(0, json.slice(offset, offset + FARTHEST).indexOf(lastName));
    found(url, offset);
  };
  const open: { value: unknown; isLink: boolean }[] = [{ value: parse(json), isLink: false }];
  for (let next = open.pop(); next; next = open.pop()) {
    const { value, isLink } = next;
    if (typeof value === 'string' && isLink) name(value.trim());
    if (typeof value !== 'object' || value === null) continue;
    // A picture may be a list, or an `ImageObject` with a `url`.
    const leadsOn = (key: string): boolean => LINK_KEYS.has(key) || (isLink && (Array.isArray(value) || key === 'url'));
    for (const [key, item] of Object.entries(value).reverse())
      if (key !== '@context') open.push({ value: item, isLink: leadsOn(key) });
  }
}

function parse(json: string): unknown {
  try {
    return HAS_LINK_KEY.test(json) ? JSON.parse(json) : null;
  } catch {
    return null;
  }
}
