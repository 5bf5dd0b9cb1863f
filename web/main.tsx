import { effect } from "@preact/signals";
import { render } from "preact";
import { App } from "./app/App.tsx";
import { startAudit } from "./audit/audit.ts";
import { tableWorker } from "./core/workers.ts";
import { startDocuments } from "./documents/documents.ts";
import { Embed } from "./embed/Embed.tsx";
import { isEmbedded, startEmbed } from "./embed/embedding.ts";
import { t } from "./language/catalogue.ts";
import { startLanguage } from "./language/language.ts";
import { startLesson } from "./lessons/progress.ts";
import { startOffline } from "./offline/register.ts";
import { startFollowingRows } from "./pins/pinning.ts";
import { startResults } from "./results/results.ts";
import { scenario } from "./scenario/scenario.ts";
import { wordsOf } from "./scenario/words.ts";
import "./styles.css";

// The core takes longest to be ready, so it starts first. A failure is reported by the first call.
tableWorker
  .instance()
  .load("table")
  .catch(() => {});
await startLanguage();
effect(() => {
  const { title } = wordsOf(scenario.value);
  document.title = title ? `${title} · ${t("app.name")}` : t("app.title");
});
if (isEmbedded) {
  await startEmbed();
} else {
  await startDocuments();
  startAudit();
  startFollowingRows();
  startLesson();
  startOffline();
}
startResults();
render(isEmbedded ? <Embed /> : <App />, document.getElementById("app") ?? document.body);
