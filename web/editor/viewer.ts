// A schema that is only to be read.

import { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { display } from "./setup.ts";
import { wording } from "./wording.ts";

export function showText(parent: HTMLElement, text: string): EditorView {
  return new EditorView({
    parent,
    doc: text,
    extensions: [
      display("schema"),
      wording("schema"),
      EditorView.lineWrapping,
      EditorState.readOnly.of(true),
    ],
  });
}
