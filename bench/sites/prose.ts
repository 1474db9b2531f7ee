const COMMON = `the of and to a in is that for it as with on be by at this from or are an not which have has was will can
all their more one other also new these may each data time use used first table between system study students research
course department network results program year work information university number public service page report library
method value group design process science general following example model level project support analysis development`;
const SYLLABLES = `al an ar be ca con de di en er es ex fi for ga hu in is ive la li lo ma ment mi mo na ne ni no or ous
pa per pro ra re ri ro sa se si sta ta te ter ti tion to tra tu un ur va ve vi`.split(/\s/);
const NOT_ASCII = ['café', 'naïve', 'Müller', 'São', '—', 'it’s', '“so”', '25 °C', '&amp;', '&nbsp;'];
const INLINE_TAGS = ['em', 'strong', 'code', 'span'];
const RARE_WORDS = 20_000;

/** Xorshift: numbers from 0 up to 1, the same for the same seed. */
export function randomNumbers(seed: number): () => number {
  let state = Math.imul(seed + 1, 0x9e3779b1) | 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

export function pick(choices: string[], random: () => number): string {
  return choices[Math.floor(random() * choices.length)] ?? '';
}

/** Made-up text whose words follow Zipf's law, so that it compresses and is searched much as English is. */
export class Prose {
  readonly #random = randomNumbers(0);
  readonly #vocabulary = [
    ...COMMON.split(/\s/),
    ...Array.from({ length: RARE_WORDS }, () => this.#several(2, 4, () => pick(SYLLABLES, this.#random)).join('')),
  ];

  phrase(): string {
    return this.#several(2, 4, () => this.#word()).join(' ');
  }

  sentence(): string {
    const text = this.#several(6, 20, () => this.#decoratedWord()).join(' ');
    return `${this.#word().replace(/^./, (letter) => letter.toUpperCase())} ${text}. `;
  }

  #several(least: number, most: number, make: () => string): string[] {
    return Array.from({ length: least + Math.floor(this.#random() * (most - least + 1)) }, make);
  }

  #word(): string {
    return this.#vocabulary[Math.floor(this.#vocabulary.length ** this.#random()) - 1] ?? '';
  }

  #decoratedWord(): string {
    const roll = this.#random();
    if (roll < 0.005) return pick(NOT_ASCII, this.#random);
    if (roll < 0.07) return `${this.#word()},`;
    if (roll > 0.11) return this.#word();
    const tag = pick(INLINE_TAGS, this.#random);
    return `<${tag}>${this.#word()}</${tag}>`;
  }
}
