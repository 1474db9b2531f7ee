/** Faults that a visitor would meet too. */
export const DEAD_REASONS = {
  'http-error': 'The server answered with an error status.',
  'host-not-found': 'The host name does not exist.',
  'connection-refused': 'The host refused the connection.',
  'certificate-expired': 'The certificate has expired.',
  'certificate-not-yet-valid': 'The certificate is not valid yet.',
  'certificate-self-signed': 'The certificate is self-signed.',
  'certificate-untrusted': 'The certificate comes from an authority that is not trusted.',
  'certificate-wrong-host': 'The certificate is for another host name.',
  'certificate-invalid': 'The certificate is revoked or malformed.',
  'tls-not-offered': 'The port does not speak TLS.',
  'redirect-loop': 'The redirects never end.',
  'redirect-to-dead': 'It redirects to a dead URL.',
  'bad-redirect': 'It redirects to something that is not a URL.',
  'marked-missing': 'The site itself marks the link as leading to no page.',
  'base-forgotten': 'It lacks the base path, under which the folder holds it.',
} as const;

export const UNSURE_REASONS = {
  'rate-limited': 'The server asked for fewer requests.',
  'retry-later': 'The server asked to be tried later.',
  timeout: 'No whole answer came in time.',
  'damaged-body': 'The body was cut short or could not be unpacked.',
  'too-large': 'The body is over 50 MB.',
  'bot-wall': 'A bot check stands before it.',
  'access-denied': 'It wants a log-in, or refuses robots.',
  'certificate-chain-incomplete': 'The server sends no intermediate certificate. Some browsers fetch it themselves.',
  'tls-handshake-failed': 'No TLS version or cipher could be agreed.',
  'connection-lost': 'The connection was closed without an answer.',
  'bad-reply': 'The answer is not valid HTTP.',
  'host-unreachable': 'There is no route to the host.',
  'host-down': 'The host stopped answering, or began to refuse every request.',
  overloaded: "The site failed so often that the failure may not be this URL's own.",
  maintenance: 'The site was closed, and showed a holding page in its place.',
  'same-page': 'It shows the same page as other URLs, which may stand in the place of its own.',
  'logged-out': 'It leads to a log-in form, or the log-in ran out.',
  'dns-failure': 'The name server gave no answer.',
  'local-network': 'This machine had no network, or ran out of sockets.',
  'proxy-failure': 'The proxy did not pass the request on.',
  'unreadable-file': 'The file could not be read.',
  'needs-browser':
    'Scripts make the page, and no browser ran them. Install Chrome, Chromium or Edge, or set CHROME_PATH; on a stack, deploy with render: true.',
  'render-failed': 'The page hung, crashed or ran out of memory in the browser.',
  'still-empty': 'The page stayed empty after one of its scripts or requests failed, or was refused.',
  'crawler-error': 'sitecensus failed while reading it.',
} as const;

export const SKIPPED_REASONS = {
  robots: 'robots.txt forbids it, or could not be read.',
  excluded: 'The include and exclude patterns leave it out.',
  external: 'Links to other sites were not checked.',
  'max-depth': 'It lies beyond the depth limit.',
  'max-urls': 'The URL limit was reached.',
  'max-time': 'The time limit was reached.',
  cancelled: 'The crawl was cancelled.',
  error: 'The crawl ended with an error.',
  trap: 'It is part of an endless URL space.',
  view: 'It is a history, a form, a sort order or another view of a page, and no content of its own.',
  'url-too-long': 'The URL has more than 8,000 characters.',
  'too-many-redirects': 'More than 20 redirects lead to it.',
  'private-address': 'It is on a private or loopback address.',
  'unsafe-action':
    'The crawl is logged in, and the link is nofollow, a button, asks for confirmation or looks like an action.',
  duplicate: 'It is recorded under another number.',
} as const;

/** Every `reason` that a report can give, with what it means to a reader. */
export const REASONS = {
  ...DEAD_REASONS,
  ...UNSURE_REASONS,
  ...SKIPPED_REASONS,
  // gaps that are no URL's outcome
  unlinked: 'The baseline had it, and such pages still answer, but no page that was read links to it.',
  'sitemap-unread': 'A sitemap was not read whole, so pages that only it lists are missing.',
  'page-cut-short': 'It has more links than are read in one file.',
  'partly-rendered': 'The page did not settle in time, or a request for its content failed or was not sent.',
  'start-not-a-page': 'The start URL is empty, or is a file that has no links to follow.',
  'target-not-reached': 'It redirects to a URL that was left out, so where it ends is not known.',
  // gaps that are the reason of a file that answers
  'document-encrypted': 'It can only be opened with a password.',
  'document-scanned': 'Most of its pages are pictures, or it has no text.',
  'document-damaged': 'It is damaged, or did not arrive whole.',
  'document-too-large': 'It is over 50 MB, packed or unpacked.',
  'document-too-complex': 'Reading it took too much time or memory.',
  'document-unsupported': 'It is an office file in a format that is not read.',
  // the archive's gap, and why it lacks a file that answers
  'not-archived': 'The archive lacks it. not-archived.csv says why, and which pages load it.',
  'file-limit': 'It is larger than --max-file-mb allows.',
  'archive-limit': 'The archive had no room for it within --max-archive-mb.',
  'live-stream': 'It is a stream that does not end.',
  'holds-secret': "It repeats one of the crawl's secrets, or may, and can't be stored without it.",
  // remarks on URLs that answer, and on links
  'soft-404': "It answers like the site's page for missing URLs.",
  'other-scheme': 'It redirects to something other than http or https.',
  'wrong-target': 'It does not end where the list says.',
  'missing-fragment': 'The page has no such id or anchor name.',
  'malformed-url': "It is not a valid URL, or is mistyped, or names a file on the author's or the visitor's computer.",
} as const;

export type Reason = keyof typeof REASONS;

/** Why a document, feed or SVG file that answers was not read, or not all of it. */
export type UnreadReason = Extract<Reason, `document-${string}`>;

export const isUnreadReason = (reason: string | null): reason is UnreadReason =>
  reason?.startsWith('document-') ?? false;
