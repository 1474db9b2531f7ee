import type { PageFacts, Visit } from '../../model/visit.ts';
import { RecentSet } from '../../tables/recent-set.ts';
import { isCalendarWord } from '../../url/calendar-words.ts';
import { hostOf, queryOf } from '../../url/url-parts.ts';
import * as shapes from '../../url/url-shapes.ts';
import type { Variable } from './budgets.ts';

/** A counter, "41 to 60", a filter's name and its list of products each make a new figure or sentence of nothing. */
const NEW_DETAILS = 3;
/** Three numbers may be the address of a part, whose page has only a figure of its own. */
const COORDINATES = /^\?\w+=\d+&\w+=\d+&\w+=\d+$/;
const DATE_NUMBER = / (?:\d\d?|[12]\d{3}|\d{6}|\d{8,})$|^w\d\d?$|^\d+t\d+z?$/;

/** Remembers what watched pages have brought, and tells what is new. */
export class Novelty {
  private readonly wording = new RecentSet();
  private readonly links = new RecentSet();

  inPage(url: string, { wording, shapeHash }: PageFacts, variable: Variable | null): boolean {
    if (!wording) return this.wording.isNew('shape', shapeHash);
    const countNew = (hashes: number[]): number => hashes.filter((hash) => this.wording.isNew('', hash)).length;
    const [words, sentences, figures] = [
      countNew(wording.words),
      countNew(wording.sentences),
      countNew(wording.figures),
    ];
    // Under a token that may be an id, any other text is another page.
    const mayHaveId =
      variable === 'token' ? !shapes.sessionIdIn(url) : variable === 'position' && !shapes.isDateLike(url);
    if (mayHaveId && this.wording.isNew(shapes.maskTokens(url), wording.whole)) return true;
    const isPart = COORDINATES.test(queryOf(url)) && !shapes.isDateLike(url);
    return words > 0 || sentences >= NEW_DETAILS || figures >= (isPart ? 1 : NEW_DETAILS);
  }

  /** For a link that leads elsewhere, as from a list to an item or to another site: whether it names something new. */
  inLink(url: string, pageUrl: string): boolean {
    const kind = shapes.fileKindOf(url);
    if (kind !== 'image' && shapes.looksLikeExport(url)) return false;
    if (hostOf(url) !== hostOf(pageUrl) && this.links.isNew(kind ? shapes.maskTokens(url) : hostOf(url))) return true;
    const pageTerms = shapes.termsOf(shapes.maskTokens(pageUrl));
    // `item 7` is new on a list, but `page 7` is not on `page 6`, and neither is `share 6`.
    const numbered = pageTerms.filter((term) => term.includes(' ')).flatMap((term) => term.split(' '));
    const isPages = (term: string): boolean =>
      pageTerms.includes(term) || term.split(' ').some((part) => numbered.includes(part));
    const isDate = (term: string): boolean =>
      shapes.isDateLike(url) && (DATE_NUMBER.test(term) || isCalendarWord(term));
    const names = shapes.termsOf(shapes.maskTokens(url)).filter((term) => !isPages(term) && !isDate(term));
    return names.filter((term) => this.links.isNew(term)).length > 0;
  }

  /** For a file, whether it answered or is dead. */
  inFile({ url, kind, bytes, outcome }: Visit): boolean {
    const named = shapes.fileKindOf(url);
    if ((kind ?? named) !== 'image' && (shapes.looksLikeExport(url) || (kind === 'text' && named !== 'text')))
      return false;
    const name = shapes.maskTokens(url);
    // XML may be a feed, and empty feeds are all of one size.
    if (kind === 'data' && !name.includes('.json')) return this.links.isNew(shapes.maskDigits(name), bytes ?? 0);
    // A relative link names the same file at every level of a loop.
    const isByName = outcome !== 'ok' || kind === 'css' || kind === 'script' || !shapes.isShallow(url);
    return this.links.isNew(isByName ? name.slice(name.lastIndexOf('/')) : name, bytes ?? 0);
  }
}
