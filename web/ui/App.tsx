import type { JSX } from "preact";
import { asScenario } from "../state/files.ts";
import { useFileDrop } from "./file-drop.ts";
import { Header } from "./Header.tsx";
import { Headline } from "./Headline.tsx";
import { NoticeBar } from "./NoticeBar.tsx";
import { PayloadPane } from "./PayloadPane.tsx";
import { Results } from "./Results.tsx";
import { SchemaPane } from "./SchemaPane.tsx";
import { Toggles } from "./Toggles.tsx";

export function App(): JSX.Element {
  const { handlers } = useFileDrop(asScenario, false);
  return (
    <div class="app" {...handlers}>
      <Header />
      <NoticeBar />
      <main>
        <Headline />
        <div class="inputs">
          <SchemaPane />
          <PayloadPane />
        </div>
        <div class="outputs">
          <Toggles />
          <Results />
        </div>
      </main>
    </div>
  );
}
