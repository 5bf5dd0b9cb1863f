import type { JSX } from "preact";
import { PROVIDERS } from "../columns/columns.ts";
import { type MessageId, t } from "../language/catalogue.ts";
import { CodeExport, TestExport } from "./CodeExport.tsx";
import { exportChoice, LANGUAGES, REPORTS, showExport, type Target } from "./choice.ts";
import { ProviderExport } from "./ProviderExport.tsx";
import { ReportExport } from "./ReportExport.tsx";
import "./export.css";

const GROUPS: [MessageId, readonly Target[]][] = [
  ["export.providers", PROVIDERS],
  ["export.code", LANGUAGES],
  ["export.reports", REPORTS],
];

export function ExportView(): JSX.Element {
  const { target } = exportChoice.value;
  return (
    <>
      <section class="export-targets" aria-label={t("views.export")}>
        {GROUPS.map(([label, targets]) => (
          <fieldset key={label}>
            <legend>{t(label)}</legend>
            <div class="segments">
              {targets.map((name) => (
                <label key={name}>
                  <input
                    type="radio"
                    name="target"
                    value={name}
                    checked={name === target}
                    onChange={() => showExport({ target: name })}
                  />
                  {t(`target.${name}`)}
                </label>
              ))}
            </div>
          </fieldset>
        ))}
      </section>
      <Export key={target} target={target} />
    </>
  );
}

function Export({ target }: { target: Target }): JSX.Element {
  switch (target) {
    case "vitest":
    case "pytest":
      return <TestExport runner={target} />;
    case "markdown":
    case "csv":
      return <ReportExport format={target} />;
    case "zod":
    case "pydantic":
    case "typescript":
    case "ajv":
    case "python-jsonschema":
      return <CodeExport language={target} />;
    default:
      return <ProviderExport provider={target} />;
  }
}
