// Makes every second payload fail, by giving a value at a random place another type.

const TRIES = 40;

/** `judge` goes from bytes to verdicts. The last try is the payload itself, and one that still passes stays as it is. */
export function spoilHalf(payloads, judge) {
  const lines = payloads.split("\n").filter((line) => line.trim());
  let seed = 1;
  const inside = (places) => {
    seed = (seed * 48271) % 0x7fffffff;
    return Math.min(1 + (seed % places), places - 1);
  };
  let waiting = [...lines.keys()].filter((row) => row % 2 === 1);
  for (let round = 0; round <= TRIES && waiting.length > 0; round++) {
    const spoilt = waiting.map((row) => spoil(JSON.parse(lines[row]), round === TRIES ? () => 0 : inside));
    const passes = judge(new TextEncoder().encode(spoilt.join("\n")));
    for (const [index, row] of waiting.entries()) if (!passes[index]) lines[row] = spoilt[index];
    waiting = waiting.filter((_, index) => passes[index]);
  }
  return lines.join("\n");
}

function spoil(payload, pick) {
  const holder = [payload];
  const places = [[holder, 0]];
  for (const [parent, key] of places) {
    const value = parent[key];
    if (typeof value === "object") for (const inner of Object.keys(value ?? {})) places.push([value, inner]);
  }
  const [parent, key] = places[pick(places.length)];
  parent[key] = typeof parent[key] === "string" ? 1.5 : JSON.stringify(parent[key]);
  return JSON.stringify(holder[0]);
}
