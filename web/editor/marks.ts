// Underlines for problems, and highlights for the selected cell.

import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import type { HowRead, Range } from "../core/types.ts";
import { type Part, parts, plain } from "../language/catalogue.ts";
import type { Tone } from "../shared/tone.ts";

export interface Mark {
  range: Range;
  tone: Tone;
}

export interface Marks {
  underlines: (Mark & { message: Part[]; fix?: { name: string; apply: () => void } })[];
  highlights: Mark[];
  /** The selected payload. */
  row?: Range;
}

export const NO_MARKS: Marks = { underlines: [], highlights: [] };

/** Words that the two versions of YAML read differently. */
export function yamlWords(how: HowRead): Marks["underlines"] {
  return how.yamlWords.map((range) => ({ range, tone: "converted", message: parts("reading.yamlWord") }));
}

/** A selected payload of more lines than this has only its first ones shaded. */
const SHADED_LINES = 500;

const setHighlights = StateEffect.define<DecorationSet>();

export const highlights = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (shown, { effects, changes }) =>
    effects.findLast((effect) => effect.is(setHighlights))?.value ?? shown.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** The marks must be those of the editor's present text. */
export function showMarks(view: EditorView, marks: Marks): void {
  const { doc } = view.state;
  const decorations = marks.highlights
    .filter(({ range }) => range.to > range.from)
    .map(({ range, tone }) => Decoration.mark({ class: `marked tone-${tone}` }).range(range.from, range.to));
  if (marks.row) {
    const first = doc.lineAt(marks.row.from).number;
    const last = Math.min(doc.lineAt(marks.row.to).number, first + SHADED_LINES);
    for (let line = first; line <= last; line++) {
      decorations.push(Decoration.line({ class: "selected-payload" }).range(doc.line(line).from));
    }
  }
  const diagnostics = marks.underlines.map(
    ({ range: { from, to }, tone, message, fix }): Diagnostic => ({
      from,
      to,
      severity: tone === "error" ? "error" : "warning",
      markClass: `tone-${tone}`,
      message: plain(message),
      actions: fix && [fix],
    }),
  );
  view.dispatch(setDiagnostics(view.state, diagnostics), {
    effects: setHighlights.of(Decoration.set(decorations, true)),
  });
}
