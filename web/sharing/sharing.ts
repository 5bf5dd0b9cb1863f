// Shares the scenario as a link or as a file.

import type { Scenario } from "../core/types.ts";
import { parts, t } from "../language/catalogue.ts";
import { withPayloadText } from "../scenario/attachment.ts";
import { scenario } from "../scenario/scenario.ts";
import { download } from "../shared/download.ts";
import { notify } from "../shared/notices.ts";

/** Past this many characters, mail and chat programs start to cut links short. */
const COMFORTABLE_LINK = 8000;
/** Browsers refuse addresses of about 2 MB. */
const LONGEST_LINK = 1_000_000;
/** The most bytes that the core inflates from a link. */
const LARGEST_LINKED_SCENARIO = 16 * 2 ** 20;

export const SCENARIO_SUFFIX = ".ajar.json";

/** The page that links lead to. A file on a disk is no use to others, so it names the hosted page if it knows one. */
function linkBase(): string {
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

/** A link to the scenario, or undefined if it is too large for one. */
export async function linkTo(shared: Scenario): Promise<string | undefined> {
  if ((shared.attached?.size ?? shared.payloads.length) > LARGEST_LINKED_SCENARIO) return undefined;
  const json = new Blob([JSON.stringify(await withPayloadText(shared))]);
  if (json.size > LARGEST_LINKED_SCENARIO) return undefined;
  const packed = await new Response(
    json.stream().pipeThrough(new CompressionStream("deflate-raw")),
  ).arrayBuffer();
  if ((packed.byteLength * 4) / 3 > LONGEST_LINK) return undefined;
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return new URL(`#v1=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`, linkBase())
    .href;
}

export async function saveFile(): Promise<void> {
  download(
    `scenario${SCENARIO_SUFFIX}`,
    `${JSON.stringify(await withPayloadText(scenario.peek()), null, 2)}\n`,
  );
}
