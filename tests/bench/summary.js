// Prints the benchmark's tables, and its ratios as a last line of JSON.

const KINDS = {
  cold: "Cold: compiling the schema and judging",
  warm: "Warm: judging",
  mixed: "Warm, with half of the payloads failing",
};

export const round = (value) => Number(value.toPrecision(3));
export const mean = (values) =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
const mapValues = (record, change) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));

/** How many times as long as Ajar a contender took: the mean, and the lowest, over the sets that it ran. */
function compare(results, name, kind) {
  const ratios = Object.entries(results)
    .filter(([, { times }]) => times[name])
    .map(([set, { times }]) => ({ set, ratio: round(times[name][kind] / times.ajar[kind]) }))
    .sort((a, b) => a.ratio - b.ratio);
  return { name, ratio: round(mean(ratios.map(({ ratio }) => ratio))), worst: ratios[0] };
}

/** Returns whether some peer confirmed Ajar's verdicts on every set, and no more of them contradicted it. */
export function summarise(results) {
  const sets = Object.values(results);
  const names = [...new Set(sets.flatMap(({ times }) => Object.keys(times)))];
  const peers = names.filter((name) => name !== "ajar" && name !== "four");
  const figures = { data_sets: sets.length };
  for (const [kind, title] of Object.entries(KINDS)) {
    const byName = (figure) => Object.fromEntries(names.map((name) => [name, figure(name)]));
    console.log(`\n${title}. "four" is Ajar with four columns.`);
    console.table({
      ...mapValues(results, ({ times }) => mapValues(times, (time) => round(time[kind]))),
      mean: byName((name) => round(mean(sets.flatMap(({ times }) => times[name]?.[kind] ?? [])))),
      "times Ajar's": byName((name) => compare(results, name, kind).ratio),
    });
    const [fastest] = peers.map((name) => compare(results, name, kind)).sort((a, b) => a.ratio - b.ratio);
    Object.assign(figures, {
      [`${kind}_vs_ajv`]: compare(results, "ajv", kind).ratio,
      [`${kind}_vs_fastest`]: fastest?.ratio,
      [`${kind}_fastest`]: fastest?.name,
      [`${kind}_worst`]: fastest?.worst,
      [`${kind}_four_columns_vs_one`]: compare(results, "four", kind).ratio,
    });
  }
  console.table(
    mapValues(results, ({ bytes, failing }) =>
      mapValues({ kB: bytes / 1000, "% failing in the mix": failing * 100 }, round),
    ),
  );
  let agreed = true;
  for (const [set, { objections, times }] of Object.entries(results)) {
    for (const [name, { refused, differing }] of Object.entries(objections))
      console.log(`${name} is left out on ${set}: ${refused ?? `${differing} verdicts differ from Ajar's`}`);
    const against = Object.values(objections).filter(({ refused }) => !refused).length;
    agreed &&= peers.filter((name) => times[name]).length > against;
  }
  console.log(JSON.stringify({ ...figures, verdicts_agree: agreed }));
  return agreed;
}
