import type { JSX } from "preact";
import { proposal } from "../state/changes.ts";
import { asScenario } from "../state/files.ts";
import { activeTab } from "../state/results.ts";
import { AuditView } from "./AuditView.tsx";
import { useFileDrop } from "./file-drop.ts";
import { Header } from "./Header.tsx";
import { Headline } from "./Headline.tsx";
import { NoticeBar } from "./NoticeBar.tsx";
import { PayloadPane } from "./PayloadPane.tsx";
import { ProposalDialog } from "./ProposalDialog.tsx";
import { Results } from "./Results.tsx";
import { SchemaPane } from "./SchemaPane.tsx";
import { Toggles } from "./Toggles.tsx";
import { ToolScope } from "./ToolScope.tsx";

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
          {activeTab.value === "table" ? <Toggles /> : <ToolScope />}
          {activeTab.value === "audit" ? <AuditView /> : <Results />}
        </div>
      </main>
      {proposal.value && <ProposalDialog shown={proposal.value} />}
    </div>
  );
}
