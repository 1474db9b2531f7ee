import { expect, test } from 'vitest';
import { collapse, read } from '../pages.ts';

test.each([
  ['<header>no</header><nav>no</nav>own<aside>no</aside>text<footer>no</footer>', 'own text'],
  ['<div role="banner">no</div><ul role="Menu"><li>no</ul>own<div role="contentinfo">no</div>', 'own'],
  ['no<main><header>own</header><nav>no</nav>text</main>no', 'own text'],
  ['no<table><tr><td role="navigation">no<td role="main">own</table>', 'own'],
  ['<main hidden>no</main>own<noscript>no</noscript><dialog>no</dialog>', 'own'],
  ['own<noscript><main>no</main></noscript>', 'own'],
  ['<article><footer>own</footer></article>', 'own'],
  ['<header>no<main>own</main>', 'own'],
])('the own content of %s is "%s"', (html, own) => {
  expect(collapse(read(html).ownText)).toBe(own);
});

const FOOTER =
  '<div class=footer>Copyright Acme Incorporated. All rights reserved. Registered in England and Wales.</div>';

test.each([
  [`<div id=app></div>${FOOTER}`, true],
  [`<div id=fb-root></div>${FOOTER}`, false],
  ['<main><iframe src=/film></iframe></main>', false],
])('beside a script, %s is nearly empty: %s', (html, isNearlyEmpty) => {
  expect(read(`${html}<script>run()</script>`).isNearlyEmpty).toBe(isNearlyEmpty);
});
