import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { showText } from "../editor/viewer.ts";
import { t } from "../language/catalogue.ts";
import { Headline } from "../results/Headline.tsx";
import { documentCount, scenario } from "../scenario/scenario.ts";
import { wordsOf } from "../scenario/words.ts";
import logo from "../shared/icon.svg";
import { NoticeBar } from "../shared/NoticeBar.tsx";
import { useLink } from "../sharing/use-link.ts";
import { Toggles } from "../toggles/Toggles.tsx";
import { ResultsView } from "../views/ResultsView.tsx";
import { linkFor } from "./embedding.ts";

/** The scenario in another site's page. Its texts are read-only, and its toggles work. */
export function Embed(): JSX.Element {
  const { title, note } = wordsOf(scenario.value);
  const link = useLink();
  const isOpen = documentCount.value > 0;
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
              <ResultsView />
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
