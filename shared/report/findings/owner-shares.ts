import type { JudgedFinding } from '../../format/report-format.ts';
import { ruleOf } from '../../rules/rules.ts';
import { FingerprintSet } from '../../tables/fingerprint-set.ts';
import type { ReportJob } from '../report-job.ts';
import type { FindingGroup, ReportView, RuleFindings } from '../writers/report-view.ts';
import { addPlace, addStanding, byUrgency, NO_FACTS, newGroup, SHOWN, tierOf } from './finding-groups.ts';
import { isForEditors } from './written-places.ts';

/** What the pages of all owners may show together. Each has an equal part, and no more than the whole report has. */
const FOR_ALL = { problems: 50_000, others: 5000, advice: 5000, places: 200_000 };

interface RuleShare extends Pick<RuleFindings, 'total' | 'links' | 'openPlaces'> {
  templatePlaces: number;
  newLinks: number;
  failures: number;
  shown: Map<string, FindingGroup>;
}

/** Plain data, so that a checkpoint can hold it in a map. */
interface Share {
  rules: Map<string, RuleShare>;
  /** The places that it may still show, of problems and of all else. */
  room: { problems: number; rest: number };
}

function newRuleShare(): RuleShare {
  const links = { internal: 0, external: 0, accepted: 0 };
  return { total: 0, links, openPlaces: 0, templatePlaces: 0, newLinks: 0, failures: 0, shown: new Map() };
}

/** Each owner's findings. The report's own lists are cut at their limits, so a share can't be picked from those. */
export class OwnerShares {
  /** `null` has what is nobody's, which is only counted. */
  private readonly shares = new Map<string | null, Share>();
  private readonly seen = new FingerprintSet();

  add({ spec, urls, ownerOf }: ReportJob, finding: JudgedFinding, isFirstOnPage: boolean): void {
    const { owners } = spec.settings;
    if (!owners) return;
    const { type, url, page, file, accepted, template, detail, owner = null } = finding;
    const part = (all: number, most: number): number => Math.min(most, all / Object.keys(owners).length);
    const share = this.shareOf(owner, () => part(FOR_ALL.places, SHOWN.problems.places));
    const tally = share.rules.get(type) ?? newRuleShare();
    share.rules.set(type, tally);
    const key = `${owner ?? ''}\n${type} ${url}`;
    const isInternal = (): boolean => urls.find(url) < 0 || urls.isSite(urls.find(url));
    const tier = tierOf(ruleOf(type));

    // A link counts as accepted until a place of it turns up that is not.
    if (!this.seen.repeats(key)) {
      tally.links.accepted++;
      if (tally.total++ < part(FOR_ALL[tier], SHOWN[tier].urls) && owner !== null)
        tally.shown.set(url, newGroup(finding, { ...NO_FACTS, internal: isInternal() }));
    }
    if (!accepted && !this.seen.repeats(key, 1)) {
      tally.links.accepted--;
      tally.links[isInternal() ? 'internal' : 'external']++;
    }
    if (!accepted && finding.new && detail === undefined && !this.seen.repeats(key, 2)) tally.newLinks++;
    if (!accepted) tally.openPlaces++;
    if (!accepted && template) tally.templatePlaces++;
    if (finding.fails) tally.failures++;

    const group = tally.shown.get(url);
    if (!group) return;
    addStanding(group, finding);
    const room = tier === 'problems' ? 'problems' : 'rest';
    // The template shows on others' pages too. Those are counted, and not named.
    const isNamed = !template || ownerOf({ page, file }) === owner;
    share.room[room] -= addPlace(group, finding, isFirstOnPage, isNamed ? share.room[room] : null);
  }

  findingsOf(owner: string, whole: ReportView['findings']): ReportView['findings'] {
    const rules = [...(this.shares.get(owner)?.rules ?? [])].map(([id, { shown, failures, ...figures }]) => {
      const hops = new Map(whole[id]?.items.flatMap(({ url, hops }) => (hops ? [[url, hops] as const] : [])));
      const items = [...shown.values()].map((group) => ({ ...group, hops: hops.get(group.url) })).sort(byUrgency);
      return [id, { items, ...figures }];
    });
    return Object.fromEntries(rules);
  }

  failuresOf(owner: string): Record<string, number> {
    return Object.fromEntries([...(this.shares.get(owner)?.rules ?? [])].map(([id, { failures }]) => [id, failures]));
  }

  /** The links and URLs that are not accepted. */
  figuresOf(owner: string | null): { problems: number; advice: number } {
    const figures = { problems: 0, advice: 0 };
    for (const [id, { links }] of this.shares.get(owner)?.rules ?? []) {
      if (isForEditors(ruleOf(id))) figures.problems += links.internal + links.external;
      else if (ruleOf(id).isAdvice) figures.advice += links.internal + links.external;
    }
    return figures;
  }

  private shareOf(owner: string | null, places: () => number): Share {
    const share = this.shares.get(owner) ?? {
      rules: new Map(),
      room: { problems: 0.8 * places(), rest: 0.2 * places() },
    };
    this.shares.set(owner, share);
    return share;
  }
}
