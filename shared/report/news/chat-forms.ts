import type { News } from './news.ts';
import { newsLines } from './news-lines.ts';

/** How one chat service wants a message. */
interface ChatForm {
  /** Of its webhooks, against host and path. A path alone tells it behind a relay, or in a national cloud. */
  address: RegExp;
  /** The most UTF-16 units of text. */
  longest: number;
  quote(text: string): string;
  body(lines: string[]): object;
  query?: Record<string, string>;
}

/** Takes apart what a chat might act on even in code: Slack's `<…>`, mass mentions, links and Teams' `{{DATE()}}`. */
function inert(text: string): string {
  return text
    .replace(/[<>`]/g, (sign) => ({ '<': '‹', '>': '›' })[sign] ?? 'ˋ')
    .replace(/@(?=everyone|here|channel|all)|\](?=\()|\{(?=\{)/gi, '$&\u200b');
}

const inCode = (text: string): string => `\`${inert(text)}\``;

/** Mattermost, Rocket.Chat and Google Chat take this too. */
const PLAIN: ChatForm = { address: /^/, longest: 4000, quote: inCode, body: (lines) => ({ text: lines.join('\n') }) };

const SLACK: ChatForm = {
  address: /^hooks\.slack(-gov)?\.com\//,
  // Slack asks for no more, and may split a longer message.
  longest: 4000,
  quote: (text) => inCode(text).replaceAll('&', '&amp;'),
  body: (lines) => ({ text: lines.join('\n'), unfurl_links: false, unfurl_media: false }),
};

const SUPPRESS_EMBEDS = 1 << 2;

const DISCORD: ChatForm = {
  address: /\/api(\/v\d+)?\/webhooks\/\d+\/[\w-]+\/?$/,
  longest: 2000,
  quote: inCode,
  body: (lines) => ({ content: lines.join('\n'), allowed_mentions: { parse: [] }, flags: SUPPRESS_EMBEDS }),
  // Without it, a message that is not saved gives no error.
  query: { wait: 'true' },
};

const DISCORD_AS_SLACK: ChatForm = { ...PLAIN, address: /\/webhooks\/\d+\/[\w-]+\/slack$/, longest: DISCORD.longest };

const TEAMS: ChatForm = {
  address: /^[^/]+\.(webhook\.office\.com|logic\.azure\.com|api\.powerplatform\.com)\/|\/workflows\/[^/]+\/triggers\//,
  // A message may have 28 KB. A unit takes up to three bytes, and each line some JSON around it.
  longest: 4000,
  quote: inert,
  body(lines) {
    // Unlike a TextBlock, a TextRun knows no Markdown.
    const body = lines.flatMap((text, index) => {
      const spacing = lines[index - 1] === '' ? 'default' : 'none';
      return text ? { type: 'RichTextBlock', spacing, inlines: [{ type: 'TextRun', text }] } : [];
    });
    const $schema = 'http://adaptivecards.io/schemas/adaptive-card.json';
    const content = { $schema, type: 'AdaptiveCard', version: '1.2', body };
    const card = { contentType: 'application/vnd.microsoft.card.adaptive', contentUrl: null, content };
    return { type: 'message', attachments: [card] };
  },
};

const FORMS = [SLACK, DISCORD, DISCORD_AS_SLACK, TEAMS];

/** The request that tells a webhook the news. It names fewer URLs, and then shorter ones, until it fits. */
export function chatMessage(webhook: string, news: News, pointers: Record<string, string>): { url: URL; body: object } {
  const url = new URL(webhook);
  const form = FORMS.find(({ address }) => address.test(url.hostname + url.pathname)) ?? PLAIN;
  for (const [name, value] of Object.entries(form.query ?? {})) url.searchParams.set(name, value);
  const layout = { quote: form.quote, most: 20, longestText: 500 };
  for (;;) {
    const lines = newsLines(news, pointers, layout);
    if (lines.join('\n').length <= form.longest) return { url, body: form.body(lines) };
    if (layout.most > 1) layout.most--;
    else layout.longestText >>= 1;
  }
}
