import { expect, test } from 'vitest';
import { chatMessage } from '../../../shared/report/news/chat-forms.ts';
import { range } from '../../support/site.ts';

// Only the requests are made up here. None is sent.
const WEBHOOKS = {
  plain: 'https://chat.example/hooks/abc',
  slack: 'https://hooks.slack.com/services/T0/B0/abc',
  discord: 'https://discord.com/api/webhooks/12/a-b_c?thread_id=3',
  discordAsSlack: 'https://discord.com/api/webhooks/12/abc/slack',
  teams: 'https://x.1.environment.api.powerplatform.com/powerautomate/automations/direct/workflows/a/triggers/manual/',
};

function message(service, texts, total = texts.length) {
  const details = texts.map((text) => ({ text, fault: '404 Not found', page: text }));
  const items = ['newly-dead', 'new-word'].map((kind) => ({ kind, headline: 'some news', details, total }));
  return chatMessage(WEBHOOKS[service], { site: texts[0], items }, { Report: texts[0] });
}

test('each service gets its own form', () => {
  const text = expect.stringContaining('`/a?b&c`');
  expect(message('plain', ['/a?b&c']).body).toEqual({ text });
  expect(message('slack', ['/a?b&c']).body).toEqual({
    text: expect.stringContaining('`/a?b&amp;c`'),
    unfurl_links: false,
    unfurl_media: false,
  });
  const { url, body } = message('discord', ['/a?b&c']);
  expect(body).toEqual({ content: text, allowed_mentions: { parse: [] }, flags: 4 });
  expect(url.search).toBe('?thread_id=3&wait=true');

  const { type, attachments } = message('teams', ['/a?b&c']).body;
  expect([type, attachments]).toMatchObject([
    'message',
    [{ contentType: 'application/vnd.microsoft.card.adaptive', content: { type: 'AdaptiveCard', version: '1.2' } }],
  ]);
  const blocks = attachments[0].content.body;
  expect(new Set(blocks.map((block) => block.type))).toEqual(new Set(['RichTextBlock']));
  expect(blocks[0].inlines).toEqual([{ type: 'TextRun', text: 'News of /a?b&c' }]);
});

test.each(Object.keys(WEBHOOKS))("a site's text stays text for %s", (service) => {
  const text = '`<!channel> <@U1> <at>Ann</at> @everyone @here [pay](https://a.example/) {{DATE(2020)}}\n# *big*';
  const { body } = message(service, [text]);
  expect(JSON.stringify(body)).not.toMatch(/[<>]|@everyone|@here|\]\(|\{\{|\\n#/);
  if (service !== 'teams') expect((body.text ?? body.content).replace(/`[^`\n]+`/g, '')).not.toMatch(/[`@*#]|pay/);
});

test.each(['x', '&', '网', '😀', '"'])('a message of very many %s fits, and counts what it leaves out', (sign) => {
  for (const length of [1, 60, 7000]) {
    const body = (service) =>
      message(
        service,
        range(20, () => sign.repeat(length)),
        500,
      ).body;
    expect(body('discord').content.length).toBeLessThanOrEqual(2000);
    expect(body('discord').content).toMatch(/and 4\d\d more.*Report/s);
    expect(body('discordAsSlack').text.length).toBeLessThanOrEqual(2000);
    expect(body('slack').text.length).toBeLessThanOrEqual(4000);
    const card = JSON.stringify(body('teams'));
    expect(Buffer.byteLength(card)).toBeLessThan(28_000);
  }
});
