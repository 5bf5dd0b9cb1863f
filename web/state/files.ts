// Files into the page, picked or dropped.

import { parts } from "../text/catalogue.ts";
import { LARGEST_EDITED, textOf } from "./attachment.ts";
import { openAttached, openScenarioFile } from "./documents.ts";
import { notify } from "./notices.ts";
import { update } from "./scenario.ts";
import { SCENARIO_SUFFIX } from "./sharing.ts";

/** The core's own limit. A larger file is refused before it is read. */
const LARGEST_MEGABYTES = 256;

export type Receiver = (text: string, name: string) => void;

export const asScenario: Receiver = (text, name) => void openScenarioFile(name, text);

export const asPayloads = (payloads: string): void => update({ payloads, attached: undefined });

export function pickFile(receive: Receiver): void {
  const input = Object.assign(document.createElement("input"), { type: "file" });
  input.addEventListener("change", () => input.files?.[0] && readFile(input.files[0], receive));
  input.click();
}

/** A scenario file opens as a scenario, wherever it is put. */
export function readFile(file: File, receive: Receiver): void {
  const { name } = file;
  if (file.size > LARGEST_MEGABYTES * 2 ** 20) {
    notify({ tone: "error", message: parts("problem.tooLarge", { megabytes: LARGEST_MEGABYTES }) });
    return;
  }
  if (receive === asPayloads && file.size > LARGEST_EDITED && !name.endsWith(SCENARIO_SUFFIX)) {
    void openAttached(file);
    return;
  }
  textOf(file).then(
    (text) => {
      (name.endsWith(SCENARIO_SUFFIX) ? asScenario : receive)(text, name);
      if (text.includes("\uFFFD")) notify({ tone: "error", message: parts("notice.notText", { name }) });
    },
    () => notify({ tone: "error", message: parts("notice.unreadableFile", { name }) }),
  );
}
