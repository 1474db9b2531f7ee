import { counted, grouped } from '../report/wording.ts';
import type { Breakage, Move, MoveRow } from './move.ts';

export const RESULT_WORDING: Record<MoveRow['result'], { title: string; lead: string }> = {
  lost: {
    title: 'Lost',
    lead: 'No page of the new site is clearly the same. Restore each, or choose where it should lead.',
  },
  moved: { title: 'Moved', lead: 'These stand at another path, and nothing leads there. The redirect maps have them.' },
  unsure: { title: 'Unsure', lead: 'The new site gave no clear answer for these paths. Try them in a browser.' },
  redirected: { title: 'Redirected', lead: 'These lead to their new pages.' },
  kept: { title: 'Kept', lead: 'These answer at the same path.' },
};

export const BREAKAGE_WORDING: Record<Breakage['problem'], { title: string; lead: string }> = {
  'lost-anchor': { title: 'Lost anchors', lead: 'Other pages linked to these places, and the new page lacks them.' },
  noindex: { title: 'New noindex', lead: 'Search engines may index the old page, and not the new one.' },
  'old-host': {
    title: 'Links to the old host',
    lead: 'These break when the old host goes, unless the new site takes its name.',
  },
  'temporary-redirect': {
    title: 'Temporary redirects',
    lead: 'Search engines keep the old address. Make these 301 or 308.',
  },
  'other-content': { title: 'Other content', lead: 'The path answers, with nothing of the text or title that it had.' },
};

export function headlineOf({ counts: { lost, moved, unsure }, rows }: Move): string {
  const parts = [
    lost > 0 && `${counted(lost, 'page')} lost`,
    moved > 0 && `${lost > 0 ? grouped(moved) : counted(moved, 'page')} moved without a redirect`,
  ].filter(Boolean);
  if (parts.length > 0) return parts.join(', ');
  return unsure > 0 ? `${counted(unsure, 'page')} without a clear answer` : `No page lost, of ${grouped(rows.length)}`;
}
