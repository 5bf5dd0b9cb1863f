// Shows the core's completions in place of the token being typed.

import type { CompletionSource, Completion as Option } from "@codemirror/autocomplete";
import type { EditorView } from "@codemirror/view";
import type { Completion } from "../core/types.ts";
import { hasMessage, t } from "../language/catalogue.ts";

/** Given the text before the token, says what could stand there. */
export type Completer = (before: string) => Promise<Completion[]>;

/** Past this many characters, sending the text on each keystroke would cost more than completion is worth. */
const LONGEST_CONTEXT = 1_000_000;

export function completionSource(complete: Completer): CompletionSource {
  return async (context) => {
    const token = context.matchBefore(/"[^",:{}[\]]*|[\w$-]+/);
    if ((!token && !context.explicit) || context.pos > LONGEST_CONTEXT) return null;
    const start = token?.from ?? context.pos;
    const completions = await complete(context.state.sliceDoc(0, start)).catch(() => []);
    return {
      from: token?.text.startsWith('"') ? start + 1 : start,
      options: completions.map((completion, index) => option(completion, start, index)),
      validFor: /^[\w$-]*$/,
    };
  };
}

function option({ text, isKey, keyword }: Completion, start: number, index: number): Option {
  const description = `keyword.${keyword}`;
  return {
    label: text.replace(/^"|"$/g, ""),
    detail: hasMessage(description) ? t(description) : undefined,
    boost: Math.max(-99, -index),
    apply(view: EditorView, _option: Option, from: number, to: number): void {
      const rest = view.state.sliceDoc(to, to + 200);
      const tail = (from > start ? /^[^"\n,:{}[\]]*"|^[\w$-]*/ : /^[\w$-]*/).exec(rest)?.[0] ?? "";
      const insert = isKey && !/^\s*:/.test(rest.slice(tail.length)) ? `${text}: ` : text;
      view.dispatch({
        changes: { from: start, to: to + tail.length, insert },
        selection: { anchor: start + insert.length },
        userEvent: "input.complete",
      });
    },
  };
}
