// Which document is on show, and how it is kept.
//
// A link, an example or a file is never written over a draft: it becomes a draft of its own. Each document is an
// entry in the browser's history, so a reload returns to it and Back returns to the one before.

import { batch, effect, signal } from "@preact/signals";
import { judge } from "../core/engine.ts";
import type { OpenError, Scenario } from "../core/types.ts";
import { EXAMPLES, type ExampleId } from "../examples.ts";
import { parts, t } from "../text/catalogue.ts";
import {
  claim,
  type DraftEntry,
  findDraft,
  listDrafts,
  newDraftId,
  readDraft,
  writeDraft,
} from "./drafts.ts";
import { dismiss, notify } from "./notices.ts";
import { newScenario, opened, sameInput, scenario, shownResource } from "./scenario.ts";

/** What a history entry stands for. A link's entry has neither. */
interface Place {
  draft?: string;
  example?: ExampleId;
}

/** The draft that edits go to, once there have been any. */
export const currentDraft = signal<DraftEntry | undefined>(undefined);

let name = "";
/** The scenario as it was opened or last saved. */
let kept: Scenario;

let isShared = false;
let saving = false;
let saveFailed = false;

export async function startDocuments(): Promise<void> {
  await followHistory();
  addEventListener("popstate", followHistory);
  addEventListener("beforeunload", (event) => (saveFailed || saving) && event.preventDefault());
  effect(() => {
    scenario.value;
    queueMicrotask(save);
  });
}

export function openExample(id: ExampleId): void {
  visit({ example: id });
  show(EXAMPLES[id](), t(`example.${id}`));
  offerWayBack();
}

export async function openDraft(entry: DraftEntry): Promise<void> {
  if (await showDraft(entry)) visit({ draft: entry.id });
}

export async function openScenarioFile(fileName: string, json: string): Promise<void> {
  const result = await judge.callNow((api) => api.openScenario(json));
  if ("Err" in result) return refuse(result.Err);
  visit({});
  show(newScenario(result.Ok), fileName);
  await keep(true);
  offerWayBack();
}

async function followHistory(): Promise<void> {
  const place: Place = history.state ?? {};
  if (await showDraft(findDraft(place.draft))) return;
  let error: OpenError | undefined;
  if (location.hash.length > 1) {
    const result = await judge.callNow((api) => api.openLink(location.hash)).catch(() => undefined);
    if (result && "Ok" in result) {
      show(newScenario(result.Ok), t("document.link"));
      return offerWayBack();
    }
    error = result?.Err;
  }
  const example = place.example && place.example in EXAMPLES ? place.example : undefined;
  if (example || !(await showDraft(lastWork() ?? listDrafts()[0]))) {
    show(EXAMPLES[example ?? "weather"](), t(`example.${example ?? "weather"}`));
  }
  if (error) refuse(error);
}

/** The latest draft that the user typed in, other than the one on show. */
function lastWork(except?: DraftEntry): DraftEntry | undefined {
  return listDrafts().find((entry) => entry.typed && entry.id !== except?.id);
}

async function showDraft(entry: DraftEntry | undefined): Promise<boolean> {
  const saved = entry && (await readDraft(entry.id).catch(() => undefined));
  if (entry && saved) show(newScenario(saved), entry.name, entry);
  return saved !== undefined;
}

function show(next: Scenario, title: string, draft?: DraftEntry): void {
  // An editor has one kind of line break, and the core's positions must be the editor's.
  const tidy = (text: string): string => text.replace(/\r\n?/g, "\n");
  const resources = Object.fromEntries(
    Object.entries(next.resources).map(([uri, text]) => [uri, tidy(text)]),
  );
  name = title;
  void claimDraft(draft?.id);
  kept = { ...next, schema: tidy(next.schema), payloads: tidy(next.payloads), resources };
  batch(() => {
    scenario.value = kept;
    currentDraft.value = draft;
    shownResource.value = null;
    opened.value += 1;
    dismiss();
  });
}

function visit(place: Place): void {
  history.pushState(place, "", location.pathname + location.search);
}

function offerWayBack(): void {
  const draft = lastWork(currentDraft.peek());
  if (!draft) return;
  notify({
    tone: "info",
    message: parts("notice.draftKept"),
    action: { label: t("action.backToDraft"), run: () => openDraft(draft) },
  });
}

function refuse(error: OpenError): void {
  notify({ tone: "error", message: parts(`open.${error.kind}`, error) });
}

/** A draft that another tab shows, or has saved since, is never written over: both versions are kept. */
function isOurs(): boolean {
  const draft = currentDraft.peek();
  return draft !== undefined && !isShared && findDraft(draft.id)?.savedAt === draft.savedAt;
}

async function claimDraft(id: string | undefined): Promise<void> {
  isShared = false;
  isShared = !(await claim(id));
}

/** Saves one version at a time, always ending on the latest. Looking around makes no draft. */
async function save(): Promise<void> {
  const next = scenario.peek();
  if (saving || next === kept || (!isOurs() && sameInput(next, kept))) return;
  saving = true;
  await keep(
    next.schema !== kept.schema || next.payloads !== kept.payloads || next.resources !== kept.resources,
  );
  saving = false;
  await save();
}

async function keep(typed: boolean): Promise<void> {
  const [previous, edited] = [currentDraft.peek(), !sameInput(scenario.peek(), kept)];
  kept = scenario.peek();

  const entry: DraftEntry = {
    id: previous && isOurs() ? previous.id : newDraftId(),
    name,
    preview: (kept.payloads || kept.schema).slice(0, 200).replace(/\s+/g, " "),
    savedAt: Date.now(),
    typed: typed || (previous?.typed ?? false),
  };
  currentDraft.value = entry;
  if (entry.id !== previous?.id) void claimDraft(entry.id);
  // The address must not go on naming a link that the page no longer shows.
  if (history.state?.draft !== entry.id || (edited && location.hash)) {
    history.replaceState({ draft: entry.id } satisfies Place, "", location.pathname + location.search);
  }
  try {
    await writeDraft(entry, kept);
    saveFailed = false;
  } catch {
    if (!saveFailed) notify({ tone: "error", message: parts("notice.notSaved") });
    saveFailed = true;
  }
}
