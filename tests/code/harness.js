// Exports cases, type-checks the code, runs it on the real libraries, and compares it with the columns.

import { spawnSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { isDeepStrictEqual } from "node:util";
import { tsImport } from "tsx/esm/api";

export const { root, run, fail } = await tsImport("../../scripts/run.ts", import.meta.url);
const { buildForTests } = await tsImport("../../scripts/native.ts", import.meta.url);
const { pythonWith } = await tsImport("../../scripts/toolchain.ts", import.meta.url);

const here = join(root, "tests", "code");
export const python = pythonWith(join(here, "requirements.txt"));
buildForTests();

/** An empty folder from which the project's packages can be imported. */
export function scratch(name) {
  const folder = join(root, "target", "exported", name);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  return folder;
}

export function capture(program, args, options = {}) {
  return spawnSync(program, args, { encoding: "utf8", maxBuffer: 2 ** 29, ...options });
}

/** Runs a program that must succeed, and gives what it printed. */
function output(program, args, input) {
  const { status, stdout, stderr } = capture(program, args, { input });
  if (status !== 0) throw new Error(stderr);
  return stdout;
}

/** Each error from `tsc --strict` and `mypy --strict` on a folder's files. It also compiles the TypeScript. */
export function typeErrors(folder, { hasPython = true } = {}) {
  const compilerOptions = {
    strict: true,
    noUncheckedIndexedAccess: true,
    skipLibCheck: true,
    target: "ES2022",
    module: "NodeNext",
    types: [],
  };
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions }));
  const tsc = capture(process.execPath, [join(root, "node_modules/typescript/bin/tsc")], { cwd: folder });
  const flags = ["--strict", "--cache-dir", join(root, "target", "exported", "mypy"), "."];
  const mypy = hasPython
    ? capture(python, ["-m", "mypy", ...flags], { cwd: folder })
    : { stdout: "", status: 0 };
  const found = `${tsc.stdout}${mypy.stdout}`.matchAll(/^([\w.]+)\.(?:ts|py)[(:](\d+).*?error:? (.*)/gm);
  const errors = [...found].map(([, file, line, message]) => ({ file, line: Number(line), message }));
  // A syntax error keeps either checker from looking at the other files.
  if (mypy.status > 1 || /error TS1[01]\d\d:/.test(tsc.stdout) || (tsc.status !== 0 && errors.length === 0))
    throw new Error(
      `${mypy.stdout}${mypy.stderr ?? ""}${tsc.stdout.match(/.*TS1[01]\d\d:.*/g) ?? tsc.stdout}`,
    );
  return errors;
}

const isPython = (language) => language === "pydantic" || language === "python-jsonschema";
const lastName = (text, pattern) => [...text.matchAll(pattern)].at(-1)[1];

/** One unit for each case, column and language. */
function exportAll(cases) {
  const input = cases.map((found) => JSON.stringify(found)).join("\n");
  const lines = output(join(root, "target/debug/examples/export-code"), [], input).trimEnd().split("\n");
  return lines.flatMap((line, index) => {
    const { schema, payloads, columns = [] } = JSON.parse(line) ?? {};
    return columns.flatMap(({ cells, code }, at) => {
      const [column, languages] = cases[index].columns[at];
      const units = languages.map((language, which) => {
        const file = `case${index}_${at}_${language.replace("-", "_")}`;
        return { ...code[which], case: cases[index], schema, payloads, cells, column, language, file };
      });
      return units.filter((unit) => unit.text !== undefined);
    });
  });
}

/** What a static type is given: the value that the column delivers, or else the payload with no key repeated. */
const assigned = (unit) =>
  unit.cells.map((cell, at) => cell.value ?? JSON.stringify(JSON.parse(unit.payloads[at])));

function write(unit, folder) {
  writeFileSync(join(folder, `${unit.file}.${isPython(unit.language) ? "py" : "ts"}`), unit.text);
  if (unit.language !== "typescript") return;
  const lines = assigned(unit).map(
    (json, at) =>
      `export const v${at}: Root = ${json.replace(/[\u2028\u2029]/g, (end) => `\\u${end.charCodeAt(0).toString(16)}`)};`,
  );
  const name = lastName(unit.text, /^export type (\S+)/gm);
  lines.push(`import type { ${name} as Root } from "./${unit.file}.js";`);
  writeFileSync(join(folder, `${unit.file}.use.ts`), lines.join("\n"));
}

async function javascriptAnswers(unit, folder) {
  const module = await import(pathToFileURL(join(folder, `${unit.file}.js`))).catch((error) => ({ error }));
  return unit.payloads.map((payload) => {
    try {
      if (module.error) throw module.error;
      const schema =
        unit.language === "zod" ? module[lastName(unit.text, /^export const ([^\s:]+)/gm)] : module;
      return JSON.stringify(schema.parse(JSON.parse(payload)));
    } catch (error) {
      const isRejection = !module.error && (error.name === "ZodError" || /^data/.test(error.message));
      return isRejection ? null : { error: String(error).slice(0, 300) };
    }
  });
}

/** Whether a listed loss could account for a difference on this payload. */
function explains({ kind, inherent }, payload, cell, text) {
  if (kind.kind === "safeIntegers") return /\d{16}|\de/i.test(payload);
  if (kind.kind === "wholeDecimal") return /\.0+\b|\de/i.test(payload);
  if (kind.kind === "numberSpelling") return /\.\d*0\b|\de|\d{16}/i.test(payload);
  if (kind.kind === "protoKey" && inherent) return payload.includes("__proto__");
  if (kind.kind === "attributeName") return cell.verdict === "pass" && /"\w*_\w*":/.test(payload);
  if (kind.kind !== "staticType") return !inherent || kind.kind === "otherLibrary";
  if (kind.keyword === "anyOf") return true;
  const isAboutKeys =
    cell.problems.some((problem) => ["undeclared", "unseen", "ambiguous"].includes(problem)) ||
    /;\s+\[key: string\]: unknown/.test(text);
  return cell.verdict === "reject" && (kind.keyword !== "additionalProperties" || isAboutKeys);
}

function differences(unit) {
  // A Pydantic column delivers defaults and parsed dates, which a dump does not give back as they were.
  const hasValues = unit.language !== "typescript" && !(unit.language === "pydantic" && unit.column.runtime);
  const read = (json) => JSON.parse(json, (_, part) => (part === 0 ? 0 : part));
  return unit.cells.flatMap((cell, at) => {
    if (cell.verdict !== "pass" && cell.verdict !== "reject") return [];
    const [answer, payload] = [unit.answers[at], unit.payloads[at]];
    const verdict = answer === null ? "reject" : (answer.error ?? "pass");
    const isSame = verdict === cell.verdict;
    if (isSame && (answer === null || !hasValues || isDeepStrictEqual(read(answer), read(cell.value))))
      return [];
    const isListed = unit.losses.some((loss) => explains(loss, payload, cell, unit.text));
    const throwsFor = [
      "libraryRefuses",
      "deepRecursion",
      ...(unit.language === "ajv" ? ["unevaluated"] : []),
    ];
    const isRefused = unit.losses.some((loss) => throwsFor.includes(loss.kind.kind));
    return [
      {
        payload,
        expected: cell.value,
        answer,
        isVerdict: !isSame,
        isListed: answer?.error ? isRefused : isListed,
      },
    ];
  });
}

/** The units, each with its `typeErrors` and its `differences` from the column. */
export async function check(name, cases) {
  const [folder, units] = [scratch(name), exportAll(cases)];
  for (const unit of units) write(unit, folder);
  const inPython = units.filter((unit) => isPython(unit.language));
  const errors = new Map();
  for (const error of typeErrors(folder, { hasPython: inPython.length > 0 }))
    errors.set(error.file, [...(errors.get(error.file) ?? []), error]);
  const jobs = inPython.map(({ file, payloads, language, text }) => ({
    module: file,
    payloads,
    root: language === "pydantic" ? lastName(text, /^class ([^(]+)/gm) : null,
  }));
  const answers = JSON.parse(output(python, ["-B", join(here, "run.py"), folder], JSON.stringify(jobs)));
  for (const [index, unit] of inPython.entries()) unit.answers = answers[index];
  for (const unit of units) {
    unit.typeErrors = errors.get(unit.file) ?? [];
    if (unit.language === "typescript") {
      const refused = new Set((errors.get(`${unit.file}.use`) ?? []).map((error) => error.line - 1));
      unit.answers = assigned(unit).map((json, at) => (refused.has(at) ? null : json));
    }
    unit.answers ??= await javascriptAnswers(unit, folder);
    unit.differences = differences(unit);
  }
  return units;
}

/** What must never be: a type error, a difference that no loss explains, or a loss in a case that needs none. */
export function faults(unit) {
  const losses = unit.losses.filter((loss) => !loss.inherent).map((loss) => loss.kind.kind);
  const unlisted = unit.differences.filter((difference) => !difference.isListed);
  const found = [
    ...unit.typeErrors.slice(0, 1).map(({ line, message }) => `line ${line}: ${message.slice(0, 300)}`),
    ...unlisted
      .slice(0, 1)
      .map(({ payload, expected, answer }) => `${payload} gave ${answer?.error ?? answer}, not ${expected}`),
    ...(unit.case.isExact && !unit.column.runtime && unit.language !== "typescript" && losses.length > 0
      ? [`needless losses: ${losses}`]
      : []),
  ];
  return found.map((fault) => `${unit.file} (${unit.case.name}, ${JSON.stringify(unit.column)}): ${fault}`);
}
