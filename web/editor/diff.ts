// A read-only view of a change to a schema. It is loaded when first needed.

import { Change, unifiedMergeView } from "@codemirror/merge";
import { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { diffArrays } from "diff";
import { t } from "../language/catalogue.ts";
import { display } from "./setup.ts";
import { phrases } from "./wording.ts";

/** Past this, the change is shown as one replacement. The view's own diff can overrun its time by minutes. */
const DIFF_MILLISECONDS = 1500;

function changes(before: string, after: string): Change[] {
  const tokens = (text: string): string[] => text.split(/(?<=[,\n{}[\]])|(?=[,\n{}[\]])/);
  const runs = diffArrays(tokens(before), tokens(after), { timeout: DIFF_MILLISECONDS });
  if (!runs) return [new Change(0, before.length, 0, after.length)];
  let [inBefore, inAfter] = [0, 0];
  return runs.flatMap(({ value, added, removed }) => {
    const [fromBefore, fromAfter, { length }] = [inBefore, inAfter, value.join("")];
    inBefore += added ? 0 : length;
    inAfter += removed ? 0 : length;
    return added || removed ? [new Change(fromBefore, inBefore, fromAfter, inAfter)] : [];
  });
}

export function showDiff(parent: HTMLElement, before: string, after: string): EditorView {
  return new EditorView({
    parent,
    doc: after,
    extensions: [
      display("schema"),
      phrases(),
      EditorView.lineWrapping,
      EditorState.readOnly.of(true),
      EditorState.phrases.of({ "$ unchanged lines": t("proposal.unchanged", { count: "$" }) }),
      EditorView.contentAttributes.of({ "aria-label": t("proposal.diff") }),
      unifiedMergeView({
        original: before,
        mergeControls: false,
        allowInlineDiffs: true,
        collapseUnchanged: { margin: 4, minSize: 6 },
        diffConfig: { override: changes },
      }),
    ],
  });
}
