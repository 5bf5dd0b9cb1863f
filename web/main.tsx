import { render } from "preact";
import { startAudit } from "./state/audit.ts";
import { startDocuments } from "./state/documents.ts";
import { startResults } from "./state/results.ts";
import { App } from "./ui/App.tsx";
import "./styles/base.css";
import "./styles/layout.css";
import "./styles/editor.css";
import "./styles/table.css";
import "./styles/inspector.css";
import "./styles/audit.css";

await startDocuments();
startResults();
startAudit();
render(<App />, document.getElementById("app") ?? document.body);
