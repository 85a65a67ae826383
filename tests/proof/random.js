/** Choices that are the same for the same seed. */
export function seeded(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1) || 1;
  const next = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (Math.imul(state, 0x2c1b3c6d) >>> 0) / 2 ** 32;
  };
  const below = (count) => Math.floor(next() * count);
  const chance = (odds) => next() < odds;
  return {
    below,
    chance,
    pick: (items) => items[below(items.length)],
    /** Up to `most` of the items, and at least `least`, in any order. */
    some(items, most = items.length, least = 0) {
      const left = [...items];
      const length = Math.min(left.length, least + below(most - least + 1));
      return Array.from({ length }, () => left.splice(below(left.length), 1)[0]);
    },
    /** `keys`, or nothing to spread. */
    maybe: (odds, keys) => (chance(odds) ? keys : {}),
  };
}
