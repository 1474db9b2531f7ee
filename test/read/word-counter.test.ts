import fc from 'fast-check';
import { expect, test } from 'vitest';
import { WordCounter } from '../../shared/read/word-counter.ts';
import { read } from './pages.ts';

const count = (word, text) => new WordCounter([word]).count(text)[0];

test('words count in visible text only', () => {
  const { text } = read(`<!doctype html><head><title>net</title><style>.net{}</style><script>var net</script></head>
    <body><p>net NET Net net.example.edu .net net2 net_x 访问net网站 n&#101;t n<b>e</b>t</p>
    <ul><li>net</li><li>work</li></ul><p>net<br>work</p><table><tr><td>net</td><td>work</td></tr></table>
    <p>network internet <b>net</b>work neté <span title="net" class="net"></span></p>
    <!-- net --><template>net</template><div hidden><p>net</p></div>
    <p>计算机网络与网络爬虫 Web
       crawler, web&nbsp;crawler</p>`);
  expect(new WordCounter(['net', '网络', 'web crawler', 'absent']).count(text)).toEqual([13, 2, 2, 0]);
});

test.each([
  ['сеть', 'СЕТЬ Сеть сетью', 2],
  ['οδός', 'ΟΔΌΣ οδόσ', 2],
  ['straße', 'STRASSE Straße STRAẞE', 3],
  ['istanbul', 'İSTANBUL İstanbul i\u0307stanbul', 3],
  ["don't", "don't DON’T", 2],
  ['l’eau', "l'eau l’eau", 2],
  ['file', 'ﬁle proﬁle', 1],
  ['café', 'cafe\u0301 CAFÉ cafe', 2],
  ['cafe\u0301', 'café', 1],
  ['cafe', 'cafe\u0301 café', 0],
  ['net', 'net\u0301 q\u0301net', 0],
  ['net', '𝐀net net𝐀 😀net😀 ❤\ufe0fnet 𠮷net', 3],
  ['𐐨', '𐐀 𐐀𐐀', 1],
  ['किताब', 'किताब किताबें', 1],
  ['net', 'サーバーnetです ที่netนี้', 2],
  ['net', '한net', 0],
  ['网络', 'a网络b', 1],
  ['か', 'か\u3099 か', 1],
  ['T恤', '白T恤s aT恤', 1],
  ['哈哈', '哈哈哈', 1],
  ['c++', 'C++, c++11 cxx abc++', 2],
  ['a.b', 'a.b axb', 1],
  ['[x]-(y)\\', '[x]-(y)\\', 1],
  ['.net', 'asp.net .NET', 1],
  [' web  crawler ', 'web\n\u00a0\u3000crawler webcrawler', 1],
  ['a a', 'ba a a', 1],
  [' ', 'a b', 0],
])('%j is in %j %i times', (word, text, total) => {
  expect(count(word, text)).toBe(total);
});

test('long runs of marks and spaces do no harm', () => {
  expect(count('a b', `x${'\u0301\u0323'.repeat(500_000)} 网a${' '.repeat(20_000_000)}b`)).toBe(1);
});

const SPACED_LETTERS = [...'abéя𐐨'];
const UNSPACED_LETTERS = [...'网のก'];

function countSlowly(word, text) {
  const characters = (value) => [...value.normalize('NFC').toLowerCase().replace(/\s+/g, ' ')];
  const wanted = characters(word.trim());
  const all = characters(text);
  const touches = (edge, neighbour) => SPACED_LETTERS.includes(neighbour) && !UNSPACED_LETTERS.includes(edge);
  let total = 0;
  for (let start = 0; start < all.length && wanted.length > 0; start++) {
    if (!wanted.every((character, index) => all[start + index] === character)) continue;
    if (touches(wanted[0], all[start - 1]) || touches(wanted.at(-1), all[start + wanted.length])) continue;
    total++;
    start += wanted.length - 1;
  }
  return total;
}

const character = fc.constantFrom(...SPACED_LETTERS, ...UNSPACED_LETTERS, ...'AÉЯ𐐀  \n\u00a0.+2😀', 'e\u0301');
const word = fc.array(character, { minLength: 1, maxLength: 3 }).map((characters) => characters.join(''));
/** A word, and the pieces of a text that often holds it. */
const wordAndPieces = word.chain((chosen) =>
  fc.tuple(fc.constant(chosen), fc.array(fc.oneof(character, fc.constant(chosen)), { maxLength: 30, size: 'max' })),
);

test('counts agree with a comparison character by character', () => {
  const property = fc.property(wordAndPieces, ([chosen, pieces]) => {
    expect(count(chosen, pieces.join(''))).toBe(countSlowly(chosen, pieces.join('')));
  });
  fc.assert(property, { seed: 2, numRuns: 2000 });
});

test('counts are the same wherever inline markup cuts the text', () => {
  const cuts = fc.array(fc.constantFrom('', '<b>', '</b>', '<!-- -->', '&shy;', '<wbr>'), { minLength: 1 });
  const property = fc.property(wordAndPieces, cuts, ([chosen, pieces], markup) => {
    const html = [...pieces.join('')].map((point, index) => point + markup[index % markup.length]).join('');
    expect(count(chosen, read(html).text)).toBe(countSlowly(chosen, pieces.join('')));
  });
  fc.assert(property, { seed: 3, numRuns: 1000 });
});

test('every character that has another normal form is found in that form', () => {
  for (let code = 0x80; code < 0x10000; code++) {
    const [written, normal] = [String.fromCharCode(code), String.fromCharCode(code).normalize('NFC')];
    if (normal !== written && normal.trim() !== '')
      expect(new WordCounter([normal]).count(written), written).toEqual([1]);
  }
});
