import { REASONS } from '../../model/reason.ts';
import { advice } from './advice.ts';

export const damagedFile = advice({
  id: 'damaged-file',
  wording: {
    title: 'Damaged files',
    lead: 'The server sends these as if all were well, but they do not open, or not to their end.',
    noun: 'damaged file',
  },
  checkVisit(crawl, number, { bytes }) {
    if (crawl.reason(number) !== 'document-damaged') return null;
    return bytes === 0 ? 'It is empty.' : REASONS['document-damaged'];
  },
});
