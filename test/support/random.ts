/** A seeded source of chance: a linear congruential generator, of which only the high bits are used. */
export function seeded(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const next = () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) | 0;
    return (state >>> 8) / 2 ** 24;
  };
  const below = (limit) => Math.floor(next() * limit);
  return { below, chance: (odds) => next() < odds, pick: (items) => items[below(items.length)] };
}

/** How many of a long test's cases to run: the first fifth, or all with `SITECENSUS_TEST_CASES=all`, as `.ci/run` has it. */
export const casesOf = (all) => (process.env.SITECENSUS_TEST_CASES === 'all' ? all : Math.ceil(all / 5));
