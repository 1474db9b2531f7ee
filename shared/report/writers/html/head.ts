import { raw } from 'hono/html';
import { SCRIPT, STYLE } from './assets.generated.ts';
import { html, type Markup } from './markup.ts';

/** The page shows text from any site, so it may run only its own script and may load nothing. */
const POLICY = `default-src 'none'; script-src '${SCRIPT.hash}'; style-src '${STYLE.hash}'; img-src data:; base-uri 'none'; form-action 'none'`;

export const LOGO = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><rect width="24" height="24" rx="6" fill="#2f5fd0"/><path d="M7 17v-4m5 4V7m5 10v-7" stroke="#fff" stroke-width="2.6" stroke-linecap="round"/></svg>`;

export const renderHead = (title: string): Markup => html`<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${raw(POLICY)}">
<meta http-equiv="X-DNS-Prefetch-Control" content="off">
<meta name="referrer" content="no-referrer">
<meta name="robots" content="noindex">
<meta name="color-scheme" content="light dark">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · sitecensus</title>
<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(LOGO)}">
<style>${raw(STYLE.text)}</style>
</head>`;
