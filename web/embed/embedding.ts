// The compact view for another site's iframe. It shows what its address holds, and knows nothing of drafts.

import { openFragment } from "../documents/opening.ts";
import { t } from "../language/catalogue.ts";
import { documentCount, scenario } from "../scenario/scenario.ts";
import { wordsOf } from "../scenario/words.ts";
import { notify } from "../shared/notices.ts";

const QUERY = "embed";
const HEIGHT = 600;

export const isEmbedded = new URLSearchParams(location.search).has(QUERY);

export async function startEmbed(): Promise<void> {
  addEventListener("hashchange", () => location.reload());
  const result = await openFragment(location.hash);
  if ("error" in result) return notify({ tone: "error", message: result.error });
  const { view } = result.scenario;
  scenario.value = { ...result.scenario, view: { ...view, tab: "table" } };
  documentCount.value += 1;
}

/** The same link, to the whole page or to the compact view. */
export function linkFor(link: string, view: "page" | "embed"): string {
  return Object.assign(new URL(link), { search: view === "embed" ? QUERY : "" }).href;
}

/** The browser writes the markup, so a title cannot break out of its attribute. */
export function embedSnippet(link: string): string {
  const frame = document.createElement("iframe");
  const attributes = {
    src: linkFor(link, "embed"),
    title: wordsOf(scenario.peek()).title || t("app.title"),
    width: "100%",
    height: String(HEIGHT),
    loading: "lazy",
    frameborder: "0",
  };
  for (const [name, value] of Object.entries(attributes)) frame.setAttribute(name, value);
  return frame.outerHTML;
}
