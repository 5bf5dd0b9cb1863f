// The scenario, out of the page: as a link or as a file.

import type { Scenario } from "../core/types.ts";
import { parts, t } from "../text/catalogue.ts";
import { whole } from "./attachment.ts";
import { download } from "./download.ts";
import { notify } from "./notices.ts";
import { scenario } from "./scenario.ts";

/** Past this many characters, mail and chat programs start to cut links short. */
const COMFORTABLE_LINK = 8000;
/** Browsers refuse addresses of about 2 MB. */
const LONGEST_LINK = 1_000_000;
/** What the core will inflate. */
const LARGEST_LINKED_SCENARIO = 16 * 2 ** 20;

export const SCENARIO_SUFFIX = ".ajar.json";

/** The page that links lead to. A file on a disk is no use to others, so it names the hosted page if it knows one. */
function home(): string {
  return (location.protocol === "file:" && import.meta.env.AJAR_PUBLIC_URL) || location.href;
}

export async function copyLink(): Promise<void> {
  const link = await linkTo(scenario.peek());
  const action = { label: t("action.saveFile"), run: saveFile };
  if (link === undefined) {
    return notify({ tone: "error", message: parts("notice.linkImpossible"), action });
  }
  history.replaceState(history.state, "", new URL(link).hash);
  const long = link.length > COMFORTABLE_LINK;
  try {
    await navigator.clipboard.writeText(link);
    if (link.startsWith("file:")) notify({ tone: "info", message: parts("notice.linkLocal"), action });
    else if (long)
      notify({ tone: "info", message: parts("notice.linkLong", { length: link.length }), action });
    else notify({ tone: "info", message: parts("notice.linkCopied") });
  } catch {
    notify({
      tone: "info",
      message: parts("notice.copyByHand"),
      copyable: link,
      action: long ? action : undefined,
    });
  }
}

/** Nothing for a scenario that is too large for a link. */
export async function linkTo(shared: Scenario): Promise<string | undefined> {
  if ((shared.attached?.size ?? shared.payloads.length) > LARGEST_LINKED_SCENARIO) return undefined;
  const json = new Blob([JSON.stringify(await whole(shared))]);
  if (json.size > LARGEST_LINKED_SCENARIO) return undefined;
  const packed = await new Response(
    json.stream().pipeThrough(new CompressionStream("deflate-raw")),
  ).arrayBuffer();
  if ((packed.byteLength * 4) / 3 > LONGEST_LINK) return undefined;
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return new URL(`#v1=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`, home()).href;
}

export async function saveFile(): Promise<void> {
  download(`scenario${SCENARIO_SUFFIX}`, `${JSON.stringify(await whole(scenario.peek()), null, 2)}\n`);
}
