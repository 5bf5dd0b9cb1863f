// Which document is on show, and how it is kept.
//
// A link, a lesson, an example or a file is never written over a draft: it becomes a draft of its own. Each document is an
// entry in the browser's history, so a reload returns to it and Back returns to the one before.

import { batch, effect, signal } from "@preact/signals";
import type { Scenario } from "../core/types.ts";
import { EXAMPLES, type ExampleId } from "../examples.ts";
import { type Part, parts, t } from "../text/catalogue.ts";
import { wordsOf } from "../text/lesson.ts";
import { LARGEST_EDITED } from "./attachment.ts";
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
import { lessonFragment, openFragment, openJson } from "./opening.ts";
import { newScenario, opened, scenario, shownResource } from "./scenario.ts";

/** What a history entry stands for. A link's entry has neither. */
interface Place {
  draft?: string;
  example?: ExampleId;
}

const TYPED_PARTS = ["schema", "payloads", "attached", "resources", "handler", "title", "note", "labels"];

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

export async function openLesson(number: number): Promise<void> {
  const [fragment, wasLesson] = [lessonFragment(number), Boolean(scenario.peek().lesson)];
  const result = await openFragment(fragment);
  if ("error" in result) return refuse(result.error);
  visit({}, fragment);
  show(result.scenario, t("lesson.name"));
  if (!wasLesson) offerWayBack();
}

/** Back to the user's own work, or to the first example. */
export function leaveLesson(): void {
  const draft = lastWork(currentDraft.peek());
  if (draft) void openDraft(draft);
  else openExample("weather");
}

export async function openDraft(entry: DraftEntry): Promise<void> {
  if (await showDraft(entry)) visit({ draft: entry.id });
}

export async function openScenarioFile(fileName: string, json: string): Promise<void> {
  const result = await openJson(json);
  if ("error" in result) return refuse(result.error);
  visit({});
  show(result.scenario, fileName);
  await keep(true);
  offerWayBack();
}

/** The same schema and columns with other payloads, as a draft of its own. No editor could undo that for a large file. */
export async function openWith(payloads: string, attached?: File): Promise<void> {
  const { labels: _, lesson: __, pins, view, ...rest } = scenario.peek();
  const ofEveryRow = pins?.filter((pin) => pin.row === undefined);
  visit({});
  show(
    { ...rest, payloads, attached, pins: ofEveryRow, view: { column: view.column } },
    attached?.name ?? t("example.blank"),
  );
  offerWayBack();
  await keep(true);
}

async function followHistory(): Promise<void> {
  const place: Place = history.state ?? {};
  if (await showDraft(findDraft(place.draft))) return;
  let error: Part[] | undefined;
  if (location.hash.length > 1) {
    const result = await openFragment(location.hash);
    if ("scenario" in result) {
      show(result.scenario, t("document.link"));
      return offerWayBack();
    }
    error = result.error;
  }
  const example = place.example && place.example in EXAMPLES ? place.example : undefined;
  if (example || !(await showDraft(lastWork() ?? listDrafts().find((entry) => !entry.isLesson)))) {
    show(EXAMPLES[example ?? "weather"](), t(`example.${example ?? "weather"}`));
  }
  if (error) refuse(error);
}

/** The latest draft that the user typed in, other than the one on show. A lesson is not their own work. */
function lastWork(except?: DraftEntry): DraftEntry | undefined {
  return listDrafts().find((entry) => entry.typed && !entry.isLesson && entry.id !== except?.id);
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
  const isLarge = next.payloads.length > LARGEST_EDITED;
  const payloads = isLarge
    ? { payloads: "", attached: new File([next.payloads], title) }
    : { payloads: tidy(next.payloads) };
  kept = { ...next, schema: tidy(next.schema), ...payloads, resources };
  batch(() => {
    scenario.value = kept;
    currentDraft.value = draft;
    shownResource.value = null;
    opened.value += 1;
    dismiss();
  });
}

function visit(place: Place, fragment = ""): void {
  history.pushState(place, "", location.pathname + location.search + fragment);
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

function refuse(message: Part[]): void {
  notify({ tone: "error", message });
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

/** The parts that differ from those last kept, the view aside. */
function editedParts(): string[] {
  const next = scenario.peek();
  const all = Object.keys({ ...kept, ...next }) as (keyof Scenario)[];
  return all.filter((part) => part !== "view" && next[part] !== kept[part]);
}

/** Saves one version at a time, always ending on the latest. Looking around makes no draft. */
async function save(): Promise<void> {
  const edited = editedParts();
  if (saving || scenario.peek() === kept || (!isOurs() && edited.length === 0)) return;
  saving = true;
  await keep(edited.some((part) => TYPED_PARTS.includes(part)));
  saving = false;
  await save();
}

async function keep(typed: boolean): Promise<void> {
  const [previous, edited] = [currentDraft.peek(), editedParts().length > 0];
  kept = scenario.peek();

  const entry: DraftEntry = {
    id: previous && isOurs() ? previous.id : newDraftId(),
    name: wordsOf(kept).title.slice(0, 200) || name,
    preview: (kept.payloads || kept.schema).slice(0, 200).replace(/\s+/g, " "),
    savedAt: Date.now(),
    typed: typed || (previous?.typed ?? false),
    isLesson: Boolean(kept.lesson),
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
