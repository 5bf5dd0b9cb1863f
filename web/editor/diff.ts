// A read-only view of a change to a schema. It is loaded when first needed.

import { unifiedMergeView } from "@codemirror/merge";
import { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { t } from "../text/catalogue.ts";
import { display } from "./setup.ts";
import { phrases } from "./wording.ts";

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
        diffConfig: { scanLimit: 100_000, timeout: 200 },
      }),
    ],
  });
}
