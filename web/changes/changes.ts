// Changes that Ajar makes to the user's texts. Each can be undone, and the larger ones are shown as a diff first.

import { batch, effect, signal } from "@preact/signals";
import type { Finding, LeftOpen, Patch, Solution } from "../core/types.ts";
import type { ModuleName } from "../core/worker.ts";
import { backgroundWorker, type Task } from "../core/workers.ts";
import { revealInPayloads } from "../editor/reveal.ts";
import { counted, type MessageId, type Part, parts, t } from "../language/catalogue.ts";
import { results } from "../results/results.ts";
import {
  documentCount,
  sameSchema,
  scenario,
  setResource,
  shownResource,
  sourceOf,
  update,
  updateView,
} from "../scenario/scenario.ts";
import { notify } from "../shared/notices.ts";

/** A change to a schema's text, waiting for the user to accept it. */
export interface Proposal {
  kind: "close" | "repair" | "solution";
  resource: string | null;
  before: string;
  after: string;
  leftOpen: LeftOpen[];
  /** A lesson's fix may change the columns and pins too. */
  solution?: Solution;
}

export const proposal = signal<Proposal | null>(null);

// A proposal applies to one text, and is withdrawn when that text changes, as it does on going back in history.
effect(() => {
  scenario.value;
  const shown = proposal.peek();
  if (shown && textOf(shown.resource) !== shown.before) proposal.value = null;
});

/** The background worker is working on something that the user asked for. */
export const isRequestRunning = signal(false);

/** Fixing these findings lets more payloads pass, so the user is shown the change first. */
const REPAIRS: Finding["flaw"]["rule"][] = ["closed-against-sibling", "forbidden-required-key"];

function textOf(resource: string | null): string {
  const { schema, resources } = scenario.peek();
  return resource === null ? schema : (resources[resource] ?? "");
}

function setText(resource: string | null, text: string): void {
  batch(() => {
    if (resource === null) update({ schema: text });
    else setResource(resource, text);
    shownResource.value = resource;
  });
}

/** The text with a patch applied. The core reads the result back first, and the user is told if it refuses it. */
async function patched(patch: Patch): Promise<string | undefined> {
  const source = sourceOf(scenario.peek());
  const result = await request("audit", async (api) => api.applyPatch(source, patch));
  if (result === undefined || "Ok" in result) return result?.Ok;
  notify({ tone: "error", message: parts(`refusal.${result.Err}`) });
  return undefined;
}

/** Offers to take a change back, but never over the user's later typing. */
function offerUndo(message: Part[], isUntouched: () => boolean, undo: () => void): void {
  const document = documentCount.peek();
  const run = (): void => {
    const canUndo = document === documentCount.peek() && isUntouched();
    if (canUndo) undo();
    notify({
      tone: canUndo ? "info" : "error",
      message: parts(canUndo ? "notice.undone" : "notice.editedSince"),
    });
  };
  notify({ tone: "info", message, action: { label: t("action.undo"), run } });
}

/** The patch must be one for the present text. */
export async function applyPatch(patch: Patch, message: Part[]): Promise<void> {
  const { resource } = patch;
  const [before, after] = [textOf(resource), await patched(patch)];
  if (after === undefined) return;
  setText(resource, after);
  offerUndo(
    message,
    () => textOf(resource) === after,
    () => setText(resource, before),
  );
}

export async function applyFix({ flaw, fix }: Finding): Promise<void> {
  if (!fix) return;
  if (!REPAIRS.includes(flaw.rule)) return applyPatch(fix, parts("notice.fixed"));
  const { resource } = fix;
  const [before, after] = [textOf(resource), await patched(fix)];
  if (after !== undefined) proposal.value = { kind: "repair", resource, before, after, leftOpen: [] };
}

/** Puts an inferred schema in the place of a sample. The sample becomes the first payload if there are none. */
export function inferSchema(inferred: string): void {
  const { schema, payloads, attached } = scenario.peek();
  const moved = payloads.trim() === "" && !attached ? schema : payloads;
  update({ schema: inferred, payloads: moved });
  offerUndo(
    parts("notice.inferred"),
    () => scenario.peek().schema === inferred && scenario.peek().payloads === moved,
    () => update({ schema, payloads }),
  );
}

export function proposeSolution(solution: Solution): void {
  const before = textOf(null);
  const after = solution.schema ?? before;
  proposal.value = { kind: "solution", resource: null, before, after, leftOpen: [], solution };
}

export function acceptProposal({ kind, resource, before, after, solution }: Proposal): void {
  proposal.value = null;
  const { columns, pins } = scenario.peek();
  const changesTable = solution?.columns?.length;
  if (changesTable) update({ columns: solution.columns, pins: solution.pins });
  setText(resource, after);
  offerUndo(
    parts(`proposal.${kind}.done`),
    () => textOf(resource) === after,
    () => {
      setText(resource, before);
      if (changesTable) update({ columns, pins });
    },
  );
}

/** Runs a task on the present schema. Its answer is dropped if the schema has changed by then. */
async function request<Name extends ModuleName, Reply>(
  module: Name,
  task: Task<Name, Promise<Reply>>,
): Promise<Reply | undefined> {
  if (isRequestRunning.peek()) return undefined;
  const asked = scenario.peek();
  isRequestRunning.value = true;
  try {
    const reply = await backgroundWorker.callNow(module, task);
    return sameSchema(asked, scenario.peek()) ? reply : undefined;
  } catch {
    if (sameSchema(asked, scenario.peek())) notify({ tone: "error", message: parts("status.failed") });
    return undefined;
  } finally {
    isRequestRunning.value = false;
  }
}

/** Proposes to close every leak, or one object of the present audit. */
export async function proposeClosing(object?: number): Promise<void> {
  const source = sourceOf(scenario.peek());
  const closed = await request("audit", async (api) => api.closeSchema(source, object));
  if (closed)
    proposal.value = {
      kind: "close",
      resource: null,
      before: source.schema,
      after: closed.text,
      leftOpen: closed.leftOpen,
    };
}

/** Adds payloads below the user's own, selects the first and scrolls to them. */
export async function addPayloads(payloads: string[], message: Part[]): Promise<void> {
  if (scenario.peek().attached) return notify({ tone: "error", message: parts("attached.cannotAdd") });
  const before = scenario.peek().payloads;
  const source = sourceOf(scenario.peek());
  const after = await request("table", async (api) => api.withPayloads(source, before, payloads));
  if (!after || scenario.peek().payloads !== before) return;
  const show = { tab: "table", group: undefined, onlyDisagreements: false } as const;
  if (after === before) {
    updateView(show);
    notify({ tone: "info", message: parts("notice.alreadyThere") });
    return;
  }

  batch(() => {
    // They were made for this tool, however unlike its arguments they look.
    const { tools = [], tool } = results.peek()?.summary ?? {};
    update(tools.length > 1 ? { payloads: after, tool } : { payloads: after });
    updateView({ ...show, row: results.peek()?.summary.rows ?? 0 });
    revealInPayloads({ from: after.lastIndexOf("\n", before.length) + 1, to: after.length }, false);
  });
  offerUndo(
    message,
    () => scenario.peek().payloads === after,
    () => update({ payloads: before }),
  );
}

export async function tryToBreak(): Promise<void> {
  const source = sourceOf(scenario.peek());
  const attempts = await request("audit", async (api) => api.tryToBreak(source));
  if (!attempts) return;
  if (attempts.length === 0) return notify({ tone: "error", message: parts("notice.nothingToTry") });
  const mistakes = [...new Set(attempts.map(({ mistake }): MessageId => `mistake.${mistake}`))].map((id) =>
    t(id),
  );
  const message = counted("notice.tried", attempts.length, { mistakes });
  await addPayloads(
    attempts.map(({ payload }) => payload),
    [{ text: message, code: false }],
  );
}
