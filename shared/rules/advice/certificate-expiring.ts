import { advice } from './advice.ts';

const DAY_MS = 86_400_000;
/** ACME clients renew with a third of the lifetime left: 30 days of 90, or 15 of 45. */
const DAYS_AHEAD = 14;

export const certificateExpiring = advice({
  id: 'certificate-expiring',
  wording: {
    title: 'Expiring certificates',
    lead: `These hosts' certificates end within ${DAYS_AHEAD} days. Browsers will then show a warning in place of the site.`,
    noun: 'expiring certificate',
  },
  checkCertificate(crawl, expires) {
    const days = (expires - Date.parse(crawl.startedAt)) / DAY_MS;
    return days <= DAYS_AHEAD ? `Its certificate expires at ${new Date(expires).toISOString().slice(0, 19)}Z.` : null;
  },
});
