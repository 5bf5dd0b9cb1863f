import { effect } from "@preact/signals";
import { render } from "preact";
import { judge } from "./core/engine.ts";
import { startOffline } from "./offline/register.ts";
import { startAudit } from "./state/audit.ts";
import { startDocuments } from "./state/documents.ts";
import { isEmbedded, startEmbed } from "./state/embed.ts";
import { startLanguage } from "./state/language.ts";
import { startLesson } from "./state/lesson.ts";
import { startFollowingRows } from "./state/pins.ts";
import { startResults } from "./state/results.ts";
import { scenario } from "./state/scenario.ts";
import { t } from "./text/catalogue.ts";
import { wordsOf } from "./text/lesson.ts";
import { App } from "./ui/App.tsx";
import { Embed } from "./ui/Embed.tsx";
import "./styles/base.css";
import "./styles/layout.css";
import "./styles/toggles.css";
import "./styles/editor.css";
import "./styles/table.css";
import "./styles/inspector.css";
import "./styles/audit.css";
import "./styles/dialog.css";
import "./styles/lesson.css";
import "./styles/embed.css";

// The core takes longest to be ready, so it starts first.
judge.running();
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
