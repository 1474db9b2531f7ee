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
