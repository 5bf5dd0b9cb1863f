// Which document is on show, and how it is kept.
//
// A link, a lesson, an example or a file is never written over a draft: it becomes a draft of its own. Each document is an
// entry in the browser's history, so a reload returns to it and Back returns to the one before.

import { batch, effect, signal } from "@preact/signals";
import type { Scenario } from "../core/types.ts";
import { type Part, parts, t } from "../language/catalogue.ts";
import { LARGEST_EDITED } from "../scenario/attachment.ts";
import { documentCount, newScenario, scenario, shownResource } from "../scenario/scenario.ts";
import { wordsOf } from "../scenario/words.ts";
import { dismiss, notify } from "../shared/notices.ts";
import {
  claim,
  type DraftEntry,
  findDraft,
  listDrafts,
  newDraftId,
  readDraft,
  writeDraft,
} from "./drafts.ts";
import { EXAMPLES, type ExampleId } from "./examples.ts";
import { lessonFragment, openFragment, openJson } from "./opening.ts";

/** What a history entry stands for. A link's entry has neither. */
interface HistoryState {
  draft?: string;
  example?: ExampleId;
}

const TYPED_PARTS = ["schema", "payloads", "attached", "resources", "handler", "title", "note", "labels"];

/** The draft that edits go to, once there have been any. */
export const currentDraft = signal<DraftEntry | undefined>(undefined);

let name = "";
/** The scenario as it was opened or last saved. */
let lastSaved: Scenario;

let isOpenInAnotherTab = false;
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
  pushHistory({ example: id });
  show(EXAMPLES[id](), t(`example.${id}`));
  offerReturnToDraft();
}

export async function openLesson(number: number): Promise<void> {
  const [fragment, wasLesson] = [lessonFragment(number), Boolean(scenario.peek().lesson)];
  const result = await openFragment(fragment);
  if ("error" in result) return showError(result.error);
  pushHistory({}, fragment);
  show(result.scenario, t("lesson.name"));
  if (!wasLesson) offerReturnToDraft();
}

/** Returns to the user's latest draft, or to the first example if there is none. */
export function leaveLesson(): void {
  const draft = latestTypedDraft(currentDraft.peek());
  if (draft) void openDraft(draft);
  else openExample("weather");
}

export async function openDraft(entry: DraftEntry): Promise<void> {
  if (await showDraft(entry)) pushHistory({ draft: entry.id });
}

export async function openScenarioFile(fileName: string, json: string): Promise<void> {
  const result = await openJson(json);
  if ("error" in result) return showError(result.error);
  pushHistory({});
  show(result.scenario, fileName);
  await writeCurrentDraft(true);
  offerReturnToDraft();
}

/** Opens the same schema and columns with other payloads. It makes a new draft, since replacing a large file cannot be undone. */
export async function openWith(payloads: string, attached?: File): Promise<void> {
  const { labels: _, lesson: __, pins, view, ...rest } = scenario.peek();
  const ofEveryRow = pins?.filter((pin) => pin.row === undefined);
  pushHistory({});
  show(
    { ...rest, payloads, attached, pins: ofEveryRow, view: { column: view.column } },
    attached?.name ?? t("example.blank"),
  );
  offerReturnToDraft();
  await writeCurrentDraft(true);
}

async function followHistory(): Promise<void> {
  const state: HistoryState = history.state ?? {};
  if (await showDraft(findDraft(state.draft))) return;
  let error: Part[] | undefined;
  if (location.hash.length > 1) {
    const result = await openFragment(location.hash);
    if ("scenario" in result) {
      show(result.scenario, t("document.link"));
      return offerReturnToDraft();
    }
    error = result.error;
  }
  const example = state.example && state.example in EXAMPLES ? state.example : undefined;
  if (example || !(await showDraft(latestTypedDraft() ?? listDrafts().find((entry) => !entry.isLesson)))) {
    show(EXAMPLES[example ?? "weather"](), t(`example.${example ?? "weather"}`));
  }
  if (error) showError(error);
}

/** The latest draft that the user typed in, other than the one on show. A lesson is not their own work. */
function latestTypedDraft(except?: DraftEntry): DraftEntry | undefined {
  return listDrafts().find((entry) => entry.typed && !entry.isLesson && entry.id !== except?.id);
}

async function showDraft(entry: DraftEntry | undefined): Promise<boolean> {
  const saved = entry && (await readDraft(entry.id).catch(() => undefined));
  if (entry && saved) show(newScenario(saved), entry.name, entry);
  return saved !== undefined;
}

function show(next: Scenario, title: string, draft?: DraftEntry): void {
  // An editor has one kind of line break, and the core's positions must be the editor's.
  const withLineFeeds = (text: string): string => text.replace(/\r\n?/g, "\n");
  const resources = Object.fromEntries(
    Object.entries(next.resources).map(([uri, text]) => [uri, withLineFeeds(text)]),
  );
  name = title;
  void claimDraft(draft?.id);
  const isLarge = next.payloads.length > LARGEST_EDITED;
  const payloads = isLarge
    ? { payloads: "", attached: new File([next.payloads], title) }
    : { payloads: withLineFeeds(next.payloads) };
  lastSaved = { ...next, schema: withLineFeeds(next.schema), ...payloads, resources };
  batch(() => {
    scenario.value = lastSaved;
    currentDraft.value = draft;
    shownResource.value = null;
    documentCount.value += 1;
    dismiss();
  });
}

function pushHistory(state: HistoryState, fragment = ""): void {
  history.pushState(state, "", location.pathname + location.search + fragment);
}

function offerReturnToDraft(): void {
  const draft = latestTypedDraft(currentDraft.peek());
  if (!draft) return;
  notify({
    tone: "info",
    message: parts("notice.draftKept"),
    action: { label: t("action.backToDraft"), run: () => openDraft(draft) },
  });
}

function showError(message: Part[]): void {
  notify({ tone: "error", message });
}

/** A draft that another tab shows, or has saved since, is never written over: both versions are kept. */
function ownsDraft(): boolean {
  const draft = currentDraft.peek();
  return draft !== undefined && !isOpenInAnotherTab && findDraft(draft.id)?.savedAt === draft.savedAt;
}

async function claimDraft(id: string | undefined): Promise<void> {
  isOpenInAnotherTab = false;
  isOpenInAnotherTab = !(await claim(id));
}

/** The parts of the scenario, other than its view, that have changed since it was last saved. */
function editedParts(): string[] {
  const next = scenario.peek();
  const all = Object.keys({ ...lastSaved, ...next }) as (keyof Scenario)[];
  return all.filter((part) => part !== "view" && next[part] !== lastSaved[part]);
}

/** Saves one version at a time, always ending on the latest. A change of view alone creates no draft. */
async function save(): Promise<void> {
  const edited = editedParts();
  if (saving || scenario.peek() === lastSaved || (!ownsDraft() && edited.length === 0)) return;
  saving = true;
  await writeCurrentDraft(edited.some((part) => TYPED_PARTS.includes(part)));
  saving = false;
  await save();
}

async function writeCurrentDraft(typed: boolean): Promise<void> {
  const [previous, edited] = [currentDraft.peek(), editedParts().length > 0];
  lastSaved = scenario.peek();

  const entry: DraftEntry = {
    id: previous && ownsDraft() ? previous.id : newDraftId(),
    name: wordsOf(lastSaved).title.slice(0, 200) || name,
    preview: (lastSaved.payloads || lastSaved.schema).slice(0, 200).replace(/\s+/g, " "),
    savedAt: Date.now(),
    typed: typed || (previous?.typed ?? false),
    isLesson: Boolean(lastSaved.lesson),
  };
  currentDraft.value = entry;
  if (entry.id !== previous?.id) void claimDraft(entry.id);
  // The address must not go on naming a link that the page no longer shows.
  if (history.state?.draft !== entry.id || (edited && location.hash)) {
    history.replaceState({ draft: entry.id } satisfies HistoryState, "", location.pathname + location.search);
  }
  try {
    await writeDraft(entry, lastSaved);
    saveFailed = false;
  } catch {
    if (!saveFailed) notify({ tone: "error", message: parts("notice.notSaved") });
    saveFailed = true;
  }
}
