import { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Range } from "../core/types.ts";
import { asPayloads } from "../documents/files.ts";
import { highlights, type Marks, showMarks } from "../editor/marks.ts";
import { display } from "../editor/setup.ts";
import { parts, t } from "../language/catalogue.ts";
import { results } from "../results/results.ts";
import { payloadsOf } from "../scenario/attachment.ts";
import { scenario, update } from "../scenario/scenario.ts";
import { notify } from "../shared/notices.ts";

/** The largest file that the user may ask to edit. An editor is too slow to use on more. */
const LARGEST_ON_REQUEST = 32 * 2 ** 20;

/** In the editor's place, for a file that is too large for it: the text near the selected row. */
export function AttachedFile({ file, marks }: { file: File; marks: Marks | null }): JSX.Element {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const { text = "", range } = results.value?.excerpt ?? {};
  const [from, label] = [range?.from ?? 0, t("editor.payloads")];

  useLayoutEffect(() => {
    const attributes = EditorView.contentAttributes.of({ "aria-label": label, inputmode: "none" });
    const extensions = [
      display("payloads", range?.line),
      highlights,
      attributes,
      EditorState.readOnly.of(true),
    ];
    view.current = new EditorView({ doc: text, parent: parent.current ?? undefined, extensions });
    return () => view.current?.destroy();
  }, [text, from, label]);

  const selected = marks?.row && marks.row.from - from;
  useLayoutEffect(() => {
    const moved = (whole: Range): Range => ({
      ...whole,
      from: whole.from - from,
      to: Math.min(whole.to - from, text.length),
    });
    const here = <Mark extends { range: Range }>(all: Mark[]): Mark[] =>
      all
        .map((mark) => ({ ...mark, range: moved(mark.range) }))
        .filter(({ range }) => range.from >= 0 && range.from <= range.to);
    if (!view.current || !marks) return;
    const [row] = here(marks.row ? [{ range: marks.row }] : []);
    showMarks(view.current, {
      underlines: here(marks.underlines),
      highlights: here(marks.highlights),
      row: row?.range,
    });
  }, [marks, text, from, label]);

  useLayoutEffect(() => {
    if (view.current && selected !== undefined && selected >= 0 && selected <= text.length)
      view.current.scrollDOM.scrollTop = view.current.lineBlockAt(selected).top - 40;
  }, [selected, text]);

  const edit = (): Promise<unknown> =>
    payloadsOf(file).then(
      (payloads) => scenario.peek().attached === file && update({ payloads, attached: undefined }),
      () => notify({ tone: "error", message: parts("notice.unreadableFile", file) }),
    );
  return (
    <>
      <p class="attached">
        <span>{t("attached.summary", { name: file.name, megabytes: Math.round(file.size / 2 ** 20) })}</span>
        {file.size <= LARGEST_ON_REQUEST && (
          <button type="button" class="link" onClick={edit}>
            {t("attached.edit")}
          </button>
        )}
        <button type="button" class="link" onClick={() => asPayloads("")}>
          {t("attached.remove")}
        </button>
      </p>
      <div class="editor" ref={parent} />
    </>
  );
}
