// Reads the files that the user picks or drops.

import { parts } from "../language/catalogue.ts";
import { LARGEST_EDITED, payloadsOf, textOf } from "../scenario/attachment.ts";
import { scenario, update } from "../scenario/scenario.ts";
import { notify } from "../shared/notices.ts";
import { SCENARIO_SUFFIX } from "../sharing/sharing.ts";
import { openScenarioFile, openWith } from "./documents.ts";
import { inflated } from "./gzip.ts";

/** The core's own limits. A larger file is refused before it is read. */
const PAYLOAD_MEGABYTES = 256;
const SCHEMA_MEGABYTES = 16;

export type Receiver = (text: string, name: string) => void;

export const asScenario: Receiver = (text, name) => void openScenarioFile(name, text);

export function asPayloads(payloads: string): void {
  if (scenario.peek().attached) void openWith(payloads);
  else update({ payloads });
}

export function pickFile(receive: Receiver): void {
  const input = Object.assign(document.createElement("input"), { type: "file" });
  input.addEventListener("change", () => input.files?.[0] && readFile(input.files[0], receive));
  input.click();
}

/** A scenario file opens as a scenario, wherever it is put, and a log that is dropped outside the editors is taken as payloads. */
export function readFile(file: File, intended: Receiver): void {
  const { name } = file;
  const isLog = intended === asScenario && /\.(jsonl|ndjson|log)(\.gz)?$/i.test(name);
  const receive = name.endsWith(SCENARIO_SUFFIX) ? asScenario : isLog ? asPayloads : intended;
  handOver(file, receive).catch(() =>
    notify({ tone: "error", message: parts("notice.unreadableFile", { name }) }),
  );
}

async function handOver(given: File, receive: Receiver): Promise<void> {
  const megabytes = receive === asScenario || receive === asPayloads ? PAYLOAD_MEGABYTES : SCHEMA_MEGABYTES;
  const file = await inflated(given, megabytes * 2 ** 20);
  if (file.size > megabytes * 2 ** 20)
    return notify({ tone: "error", message: parts("problem.tooLarge", { megabytes }) });
  if (receive === asPayloads)
    return file.size > LARGEST_EDITED ? openWith("", file) : asPayloads(await payloadsOf(file));
  const text = await textOf(file);
  receive(text, file.name);
  if (text.includes("\uFFFD")) notify({ tone: "error", message: parts("notice.notText", file) });
}
