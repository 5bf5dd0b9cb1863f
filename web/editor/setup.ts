// What every editor has: highlighting, history, search, completion and marks.

import { autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import {
  bracketMatching,
  HighlightStyle,
  indentOnInput,
  StreamLanguage,
  syntaxHighlighting,
} from "@codemirror/language";
import { simpleMode } from "@codemirror/legacy-modes/mode/simple-mode";
import { search, searchKeymap } from "@codemirror/search";
import type { Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers, tooltips } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { type Completer, completionSource } from "./completion.ts";
import { highlights } from "./marks.ts";
import { wording } from "./wording.ts";

export type Content = "schema" | "payloads";

/** Token by token, since a grammar for one value would lose its way after the first payload or a broken one. */
const jsonValues = StreamLanguage.define(
  simpleMode({
    start: [
      { regex: /"(?:[^"\\]|\\.)*"(?=\s*:)/, token: "propertyName" },
      { regex: /"(?:[^"\\]|\\.)*"?/, token: "string" },
      { regex: /-?\d[\d.eE+-]*/, token: "number" },
      { regex: /(?:true|false|null)\b/, token: "bool" },
      { regex: /\w+/, token: null },
    ],
  }),
);

const colours = HighlightStyle.define([
  { tag: tags.propertyName, class: "token-key" },
  { tag: tags.string, class: "token-string" },
  { tag: [tags.number, tags.bool, tags.null], class: "token-literal" },
]);

export function display(content: Content, firstLine = 1): Extension {
  return [
    content === "schema" ? json() : jsonValues,
    syntaxHighlighting(colours),
    lineNumbers({ formatNumber: (line) => String(line + firstLine - 1) }),
    // It takes the focus anyway, but checkers of accessibility cannot tell.
    EditorView.contentAttributes.of({ tabindex: "0" }),
    highlightSpecialChars(),
  ];
}

export function extensions(content: Content, complete: Completer): Extension {
  return [
    display(content),
    history(),
    indentOnInput(),
    bracketMatching(),
    closeBrackets(),
    search({ top: true }),
    autocompletion({ override: [completionSource(complete)], icons: false }),
    tooltips({ parent: document.body }),
    highlights,
    wording(content),
    keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, ...searchKeymap]),
  ];
}
