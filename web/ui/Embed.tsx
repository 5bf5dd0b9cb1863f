import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { showText } from "../editor/viewer.ts";
import logo from "../icon.svg";
import { linkFor } from "../state/embed.ts";
import { opened, scenario } from "../state/scenario.ts";
import { t } from "../text/catalogue.ts";
import { wordsOf } from "../text/lesson.ts";
import { Headline } from "./Headline.tsx";
import { useLink } from "./link.ts";
import { NoticeBar } from "./NoticeBar.tsx";
import { Results } from "./Results.tsx";
import { Toggles } from "./Toggles.tsx";

/** The scenario in another site's page. Its texts are to be read, and its toggles to be tried. */
export function Embed(): JSX.Element {
  const { title, note } = wordsOf(scenario.value);
  const link = useLink();
  const isOpen = opened.value > 0;
  return (
    <div class="embed">
      <header>
        <h1>{title || t("app.title")}</h1>
        <a
          href={linkFor((isOpen && link) || location.href, "page")}
          target="_blank"
          rel="noopener noreferrer"
        >
          <img src={logo} alt="" width="16" height="16" />
          {t("embed.open")}
        </a>
      </header>
      <main>
        <NoticeBar />
        {isOpen && (
          <>
            {note && <p class="note">{note}</p>}
            <Headline />
            <SchemaText text={scenario.value.schema} />
            <div class="outputs">
              <Toggles />
              <Results />
            </div>
          </>
        )}
      </main>
    </div>
  );
}

function SchemaText({ text }: { text: string }): JSX.Element {
  const parent = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const view = parent.current && showText(parent.current, text);
    return () => view?.destroy();
  }, [text]);
  return (
    <section class="pane" aria-label={t("editor.schema")}>
      <div class="editor" ref={parent} />
    </section>
  );
}
