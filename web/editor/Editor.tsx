import { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { Signal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Completer } from "./completion.ts";
import { type Marks, showMarks } from "./marks.ts";
import type { Reveal } from "./reveal.ts";
import { type Content, extensions } from "./setup.ts";

interface Props {
  content: Content;
  /** Which of several texts is on show. Each keeps its own history. */
  page?: string | null;
  /** A new text from outside replaces the old as one step that can be undone. */
  text: string;
  onChange: (text: string) => void;
  complete: Completer;
  /** Null while there are none for this text. The old ones then move with the edits. */
  marks: Marks | null;
  reveal: Signal<Reveal | null>;
}

/** One editor for one document. Give it a new `key` for another. */
export function Editor({ content, page, text, onChange, complete, marks, reveal }: Props): JSX.Element {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const shown = useRef(text);

  const states = useRef(new Map<Props["page"], EditorState>());

  useLayoutEffect(() => {
    const listener = EditorView.updateListener.of((update) => {
      if (!update.docChanged) return;
      shown.current = update.state.doc.toString();
      onChange(shown.current);
    });
    const state =
      states.current.get(page) ??
      EditorState.create({ doc: text, extensions: [extensions(content, complete), listener] });
    const editor = new EditorView({ state, parent: parent.current ?? undefined });
    view.current = editor;
    shown.current = states.current.has(page) ? state.doc.toString() : text;
    return () => {
      states.current.set(page, editor.state);
      editor.destroy();
    };
  }, [page]);

  useLayoutEffect(() => {
    if (text === shown.current) return;
    view.current?.dispatch({
      changes: { from: 0, to: view.current.state.doc.length, insert: text },
      userEvent: "set",
    });
  }, [text, page]);

  useLayoutEffect(() => {
    if (view.current && marks && text === shown.current) showMarks(view.current, marks);
  }, [marks, page]);

  const request = reveal.value;
  useLayoutEffect(() => {
    const editor = view.current;
    if (!editor || !request || request.range.to > editor.state.doc.length) return;
    reveal.value = null;
    const { from, to } = request.range;
    if (request.focus) {
      editor.dispatch({
        selection: { anchor: from, head: to },
        effects: EditorView.scrollIntoView(from, { y: "center" }),
      });
      editor.focus();
      return;
    }
    // Only the editor scrolls: on a phone, the page must stay on the table.
    const { scrollDOM } = editor;
    const [{ top }, { bottom }] = [editor.lineBlockAt(from), editor.lineBlockAt(to)];
    if (top < scrollDOM.scrollTop || bottom > scrollDOM.scrollTop + scrollDOM.clientHeight - 16) {
      scrollDOM.scrollTop = top - Math.max(0, scrollDOM.clientHeight - (bottom - top)) / 3;
    }
    const left = (from - editor.state.doc.lineAt(from).from) * editor.defaultCharacterWidth;
    if (left < scrollDOM.scrollLeft || left > scrollDOM.scrollLeft + scrollDOM.clientWidth * 0.8) {
      scrollDOM.scrollLeft = left - scrollDOM.clientWidth / 2;
    }
  }, [request]);

  return <div class="editor" ref={parent} />;
}
