import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { proposal } from "../state/changes.ts";
import { asScenario } from "../state/files.ts";
import { isPredicting } from "../state/lesson.ts";
import { activeTab } from "../state/results.ts";
import { opened, scenario } from "../state/scenario.ts";
import { t } from "../text/catalogue.ts";
import { AuditView } from "./AuditView.tsx";
import { Caption, CaptionDialog } from "./Caption.tsx";
import { EmbedDialog } from "./EmbedDialog.tsx";
import { useFileDrop } from "./file-drop.ts";
import { type DialogName, Header } from "./Header.tsx";
import { Headline, Progress } from "./Headline.tsx";
import { LessonCard, LessonTitle } from "./LessonCard.tsx";
import { NoticeBar } from "./NoticeBar.tsx";
import { PayloadPane } from "./PayloadPane.tsx";
import { ProposalDialog } from "./ProposalDialog.tsx";
import { Results } from "./Results.tsx";
import { SchemaPane } from "./SchemaPane.tsx";
import { Toggles } from "./Toggles.tsx";
import { ToolScope } from "./ToolScope.tsx";
import { Views } from "./Views.tsx";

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
          {!isPredicting.value && <Views />}
        </div>
        {lesson && <LessonCard key={opened.value} lesson={lesson} />}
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
  return (
    <div class="outputs" id="view" role="tabpanel" aria-labelledby={`tab-${activeTab.value}`}>
      {activeTab.value === "table" ? hasToggles && <Toggles /> : <ToolScope />}
      {activeTab.value === "audit" ? <AuditView /> : <Results />}
    </div>
  );
}
