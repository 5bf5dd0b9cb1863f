import { effect } from "@preact/signals";
import { render } from "preact";
import { judge } from "./core/engine.ts";
import { startOffline } from "./offline/register.ts";
import { startAudit } from "./state/audit.ts";
import { startDocuments } from "./state/documents.ts";
import { startLanguage } from "./state/language.ts";
import { startResults } from "./state/results.ts";
import { t } from "./text/catalogue.ts";
import { App } from "./ui/App.tsx";
import "./styles/base.css";
import "./styles/layout.css";
import "./styles/editor.css";
import "./styles/table.css";
import "./styles/inspector.css";
import "./styles/audit.css";

// The core takes longest to be ready, so it starts first.
judge.running();
await startLanguage();
effect(() => {
  document.title = t("app.title");
});
await startDocuments();
startResults();
startAudit();
startOffline();
render(<App />, document.getElementById("app") ?? document.body);
