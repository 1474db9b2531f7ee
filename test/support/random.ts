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

/** `.ci/run` asks for all that the long tests have. */
export const RUNS_ALL_CASES = process.env.SITECENSUS_TEST_CASES === 'all';

export const casesOf = (all) => (RUNS_ALL_CASES ? all : Math.ceil(all / 5));
