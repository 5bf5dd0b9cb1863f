import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { AuditView } from "../audit/AuditView.tsx";
import { proposal } from "../changes/changes.ts";
import { ProposalDialog } from "../changes/ProposalDialog.tsx";
import { useFileDrop } from "../documents/file-drop.ts";
import { asScenario } from "../documents/files.ts";
import { EmbedDialog } from "../embed/EmbedDialog.tsx";
import { t } from "../language/catalogue.ts";
import { LessonCard, LessonTitle } from "../lessons/LessonCard.tsx";
import { isPredicting } from "../lessons/progress.ts";
import { PayloadPane } from "../payloads/PayloadPane.tsx";
import { ToolScope } from "../reading/ToolScope.tsx";
import { Headline, Progress } from "../results/Headline.tsx";
import { activeTab, results } from "../results/results.ts";
import { Caption, CaptionDialog } from "../scenario/Caption.tsx";
import { documentCount, scenario } from "../scenario/scenario.ts";
import { isNoSchema } from "../schema/SchemaErrors.tsx";
import { SchemaPane } from "../schema/SchemaPane.tsx";
import { NoticeBar } from "../shared/NoticeBar.tsx";
import { Toggles } from "../toggles/Toggles.tsx";
import { ResultsView } from "../views/ResultsView.tsx";
import { ViewTabs } from "../views/ViewTabs.tsx";
import { type DialogName, Header } from "./Header.tsx";

export function App(): JSX.Element {
  const { handlers } = useFileDrop(asScenario, false);
  const [dialog, setDialog] = useState<DialogName | null>(null);
  const { lesson } = scenario.value;
  return (
    <div class="app" {...handlers}>
      <Header onDialog={setDialog} />
      <main data-lesson={Boolean(lesson)}>
        {!lesson && <Caption onEdit={() => setDialog("caption")} />}
        <div class="top">
          {lesson ? [<LessonTitle lesson={lesson} />, <Progress />] : <Headline />}
          {!isPredicting.value && <ViewTabs />}
        </div>
        {lesson && <LessonCard key={documentCount.value} lesson={lesson} />}
        <div class="inputs">
          <SchemaPane />
          <PayloadPane />
        </div>
        {isPredicting.value ? <p class="outputs empty veil">{t("lesson.hidden")}</p> : <Outputs />}
        <NoticeBar />
      </main>
      {proposal.value && <ProposalDialog shown={proposal.value} />}
      {dialog === "caption" && <CaptionDialog onClose={() => setDialog(null)} />}
      {dialog === "embed" && <EmbedDialog onClose={() => setDialog(null)} />}
    </div>
  );
}

function Outputs(): JSX.Element {
  const goal = scenario.value.lesson?.goal;
  // A task that is about the schema has no use for the toggles, and needs their room.
  const hasToggles = !goal || goal.ownColumns;
  const hasSchema = !results.value?.summary.schemaErrors.some(({ problem }) => isNoSchema(problem));
  return (
    <div class="outputs" id="view" role="tabpanel" aria-labelledby={`tab-${activeTab.value}`}>
      {activeTab.value === "table" ? hasToggles && <Toggles /> : <ToolScope />}
      {activeTab.value === "audit" && hasSchema ? <AuditView /> : <ResultsView />}
    </div>
  );
}
