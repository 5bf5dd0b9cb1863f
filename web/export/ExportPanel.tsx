// What every export has: its text with Copy and Save, and notes beside it.

import { json } from "@codemirror/lang-json";
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { typescript } from "@codemirror/legacy-modes/mode/javascript";
import { python } from "@codemirror/legacy-modes/mode/python";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { SchemaPlace } from "../core/types.ts";
import { isEditable } from "../editor/reveal.ts";
import { SchemaLink } from "../editor/SchemaLink.tsx";
import { type Part, parts, t } from "../language/catalogue.ts";
import { download } from "../shared/download.ts";
import { FindingList } from "../shared/FindingList.tsx";
import { Icon, type IconName } from "../shared/Icon.tsx";
import { Message } from "../shared/Message.tsx";
import { notify } from "../shared/notices.ts";
import type { Answered } from "./use-answer.ts";

const tokenTable = { property: tags.propertyName };
const MODES: Record<string, Extension> = {
  json: json(),
  ts: StreamLanguage.define({ ...typescript, tokenTable }),
  py: StreamLanguage.define({ ...python, tokenTable }),
};

const colours = HighlightStyle.define([
  { tag: [tags.propertyName, tags.keyword], class: "token-key" },
  { tag: tags.string, class: "token-string" },
  { tag: [tags.number, tags.bool, tags.atom], class: "token-literal" },
  { tag: tags.comment, class: "aside" },
]);

export interface Output {
  text: string;
  fileName: string;
  /** All of it, where `text` is only its start. */
  whole?: () => Promise<string>;
}

interface Props<Value> {
  answer: Answered<Value | null>;
  output: (value: Value) => Output;
  controls?: ComponentChildren;
  children: (value: Value) => ComponentChildren;
}

export function ExportPanel<Value>({
  answer: { value, stale, failed },
  output,
  controls,
  children,
}: Props<Value>): JSX.Element {
  if (!value) {
    return (
      <p class="panel empty">{t(stale ? "export.working" : failed ? "status.failed" : "export.noSchema")}</p>
    );
  }
  const { text, fileName, whole = async () => text } = output(value);
  const copy = (): Promise<void> =>
    whole()
      .then((all) => navigator.clipboard.writeText(all))
      .then(
        () => notify({ tone: "info", message: parts("export.copied") }),
        () => notify({ tone: "error", message: parts("export.notCopied") }),
      );
  const save = (): Promise<void> =>
    whole().then(
      // Without the mark, Excel takes a CSV file for the machine's own code page.
      (all) => download(fileName, fileName.endsWith(".csv") ? `\ufeff${all}` : all),
      () => notify({ tone: "error", message: parts("status.failed") }),
    );
  return (
    <div class="export" aria-busy={stale}>
      <section class="panel export-output" aria-label={t("export.output")}>
        <header>
          {controls ?? <code>{fileName}</code>}
          <button type="button" disabled={stale} onClick={save}>
            {t("export.save")}
          </button>
          <button type="button" class="accent" disabled={stale} onClick={copy}>
            {t("export.copy")}
          </button>
        </header>
        <Text text={text} extension={fileName.split(".").at(-1) ?? ""} stale={stale} />
      </section>
      <section class="panel export-notes" aria-label={t("export.notes")} data-stale={stale} inert={stale}>
        {children(value)}
      </section>
    </div>
  );
}

function Text({ text, extension, stale }: { text: string; extension: string; stale: boolean }): JSX.Element {
  const parent = useRef<HTMLDivElement>(null);
  const label = t("export.output");
  useLayoutEffect(() => {
    const mode = MODES[extension];
    const view = new EditorView({
      doc: text,
      parent: parent.current ?? undefined,
      extensions: [
        mode ? [mode, EditorView.lineWrapping] : [],
        syntaxHighlighting(colours),
        highlightSpecialChars(),
        EditorState.readOnly.of(true),
        EditorView.contentAttributes.of({ "aria-label": label, inputmode: "none", tabindex: "0" }),
      ],
    });
    return () => view.destroy();
  }, [text, extension, label]);
  return <div class="editor" data-stale={stale} ref={parent} />;
}

export interface ExportNote {
  tone: string;
  icon: IconName;
  message: Part[];
  place: SchemaPlace;
  badge?: string;
  details?: ComponentChildren;
  actions?: ComponentChildren;
}

export function ExportNotes({ all }: { all: ExportNote[] }): JSX.Element | null {
  if (all.length === 0) return null;
  return (
    <FindingList all={all}>
      {({ tone, icon, message, place, badge, details, actions }) => (
        <li class={`tone-${tone}`}>
          <Icon name={icon} />
          <div>
            {badge && <span class="badge">{badge}</span>}{" "}
            {place.tool && <code class="path">{place.tool}</code>}
            <Message parts={message} />
            {details}
            <div class="finding-actions">
              {actions}
              {isEditable(place) && <SchemaLink place={place} />}
            </div>
          </div>
        </li>
      )}
    </FindingList>
  );
}
