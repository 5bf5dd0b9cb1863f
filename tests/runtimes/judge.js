// Sets Ajar's predictions against a library's answers.

import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const AJAR = fileURLToPath(new URL("../../target/debug/ajar", import.meta.url));

/** Numbers by their exact value, and keys in order. */
function canonical(json) {
  const number = (text) => {
    const [, sign, whole, fraction = "", exponent = 0] = /^(-?)(\d+)(?:\.(\d+))?(?:[eE](.+))?$/.exec(text);
    const [digits, significant] = [whole + fraction, (whole + fraction).replace(/0+$/, "")];
    return significant
      ? `"#${sign}${significant.replace(/^0+/, "")}e${Number(exponent) - fraction.length + digits.length - significant.length}"`
      : '"#0"';
  };
  const quoted = json.replace(/"(?:\\.|[^"\\])*"|-?Infinity|NaN|-?\d[\d.eE+-]*/g, (token) =>
    token[0] === '"' ? token : /\d/.test(token) ? number(token) : `"#${token}"`,
  );
  const sorted = (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value;
  return JSON.stringify(JSON.parse(quoted), sorted);
}

function predict({ schema, payloads, handler }, columns) {
  const input = JSON.stringify({
    version: 1,
    read: "plain",
    schema: JSON.stringify(schema),
    payloads: payloads.join("\n"),
    columns,
    handler,
  });
  const { status, stdout, stderr } = spawnSync(AJAR, ["run", "-", "--json"], {
    input,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  if (status === 0) return JSON.parse(stdout).rows;
  if (handler && /not a Python signature/.test(stderr)) return null;
  throw new Error(`${stderr}\n${JSON.stringify(schema)}`);
}

/** Each case has `answers`: by runtime and payload, the delivered JSON, null for a rejection, or false if the library threw. */
export function judge(cases) {
  const tally = { compared: 0, unknown: 0, wrong: [] };
  for (const found of cases) {
    const { schema, payloads, handler, answers } = found;
    if (handler) {
      const calls =
        predict(found, [{ keys: "as-written", types: "strict" }])?.map((row) => row.cells[0].call.kind) ??
        null;
      tally.compared += payloads.length;
      if (String(calls) !== String(answers.calls))
        tally.wrong.push(`${handler}: predicted ${calls}, but Python gives ${answers.calls}`);
      continue;
    }
    const runtimes = Object.keys(answers);
    predict(
      found,
      runtimes.map((runtime) => ({ runtime })),
    ).forEach(({ cells }, row) => {
      cells.forEach(({ verdict, value }, column) => {
        const answer = answers[runtimes[column]][row];
        tally.compared++;
        if (verdict === "unknown") tally.unknown++;
        else if (answer === false || (value && canonical(value)) !== (answer && canonical(answer))) {
          tally.wrong.push(
            `${runtimes[column]} on ${payloads[row]}: predicted ${value}, but it gives ${answer}, for ${JSON.stringify(schema)}`,
          );
        }
      });
    });
  }
  return tally;
}
