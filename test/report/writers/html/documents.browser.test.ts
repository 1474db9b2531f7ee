import { expect, test } from 'vitest';
import { census } from '../../../support/census.ts';
import { asPdf, describedPdf, PICTURE, pdf } from '../../../support/documents.ts';
import { anchors, serve, typed } from '../../../support/site.ts';
import { describeInChromium, open } from './open-report.ts';

const titled = (pages, year) =>
  asPdf(pdf(pages, { trailer: '/Info 3 0 R', objects: [`<</Title(<b>)/ModDate(D:${year})>>`] }));

describeInChromium("report.html's inventory", () => {
  test('its filters find untagged, scanned, untitled, unlinked and old files, and combine', async () => {
    const site = await serve({
      '/': anchors('/good.pdf', '/old.pdf', '/scan.pdf'),
      '/good.pdf': asPdf(describedPdf()),
      '/old.pdf': titled([{ lines: ['net'] }], 1999),
      '/scan.pdf': titled([{ content: PICTURE }], 2999),
      '/left.pdf': asPdf(pdf([{ lines: ['net'] }])),
    });
    const sitemap = `<urlset><url><loc>${site.origin}/left.pdf</loc></url></urlset>`;
    site.pages['/sitemap.xml'] = typed('application/xml', sitemap);
    const { page, texts } = await open(await census(site));
    const shownWith = async (choices) => {
      for (const [index, value] of choices.entries())
        await page.locator('#documents select').nth(index).selectOption(value);
      return (await texts('#documents .url')).sort();
    };
    expect(await texts('#documents small bdi')).toEqual(['<b>', 'Rules', '<b>']);
    expect(await shownWith(['Untagged'])).toEqual(['/left.pdf', '/old.pdf', '/scan.pdf']);
    expect(await shownWith(['Scanned'])).toEqual(['/scan.pdf']);
    expect(await shownWith(['Untitled'])).toEqual(['/left.pdf']);
    expect(await shownWith(['', 'Unlinked'])).toEqual(['/left.pdf']);
    expect(await shownWith(['Untagged', 'Linked', 'Older than 5 years'])).toEqual(['/old.pdf']);
  });
});
