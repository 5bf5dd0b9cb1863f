// Validator code, types and test files.

import type { JSX } from "preact";
import { isProvider, mode, PROVIDERS } from "../columns/columns.ts";
import { columnName } from "../columns/names.ts";
import type { CodeLoss, Column, Language, Runner } from "../core/types.ts";
import { backgroundWorker } from "../core/workers.ts";
import { parts, t } from "../language/catalogue.ts";
import { withPayloadText } from "../scenario/attachment.ts";
import { scenario, schemaParts, sourceOf } from "../scenario/scenario.ts";
import { Message } from "../shared/Message.tsx";
import { exportChoice, showExport } from "./choice.ts";
import { ExportNotes, ExportPanel } from "./ExportPanel.tsx";
import { useAnswer } from "./use-answer.ts";

const CLOSED = mode("closed", "strict");

function nameOf(column: Column): string {
  return isProvider(column)
    ? t("export.column.provider", { provider: t(`target.${column.provider}`) })
    : columnName(column);
}

export function CodeExport({ language }: { language: Language }): JSX.Element {
  const [source, { column = CLOSED }] = [sourceOf(scenario.value), exportChoice.value];
  const answer = useAnswer(
    () => backgroundWorker.call("export", (api) => api.generateCode(source, language, column)),
    [...schemaParts(scenario.value), column],
  );
  const providers = PROVIDERS.filter((provider) => provider !== "generic").map((provider) => ({ provider }));
  const columns = new Map(
    [CLOSED, ...scenario.value.columns, ...providers, column].map((one) => [nameOf(one), one]),
  );
  const controls = (
    <select
      aria-label={t("export.column")}
      value={nameOf(column)}
      onChange={(event) => showExport({ column: columns.get(event.currentTarget.value) })}
    >
      {[...columns.keys()].map((name) => (
        <option key={name}>{name}</option>
      ))}
    </select>
  );
  return (
    <ExportPanel answer={answer} output={(code) => code} controls={controls}>
      {({ losses }) => (
        <section>
          {isProvider(column) && (
            <p>
              <Message parts={parts("export.code.readsBack", { provider: t(`target.${column.provider}`) })} />
            </p>
          )}
          {losses.length === 0 && <p>{t("export.code.exact")}</p>}
          <Losses losses={losses} />
        </section>
      )}
    </ExportPanel>
  );
}

export function TestExport({ runner }: { runner: Runner }): JSX.Element {
  const tested = scenario.value;
  const answer = useAnswer(async () => {
    const json = JSON.stringify(await withPayloadText(scenario.peek()));
    return backgroundWorker.call("export", (api) => api.generateTests(json, runner));
  }, [
    ...schemaParts(tested),
    ...[tested.payloads, tested.attached, tested.columns, tested.pins, tested.labels, tested.title],
  ]);
  return (
    <ExportPanel answer={answer} output={(code) => code}>
      {({ losses }) => (
        <section>
          <p>{t(tested.pins?.length ? "export.tests.pinned" : "export.tests.unpinned")}</p>
          <Losses losses={losses} />
        </section>
      )}
    </ExportPanel>
  );
}

function Losses({ losses }: { losses: CodeLoss[] }): JSX.Element | null {
  if (losses.length === 0) return null;
  return (
    <>
      <h2>{t("export.code.lossy")}</h2>
      <ExportNotes
        all={losses.map(({ place, kind, inherent }) => ({
          tone: inherent ? "surprise" : "slipped",
          icon: inherent ? "info" : "warning",
          message: parts(`codeLoss.${kind.kind}`, kind),
          place,
        }))}
      />
    </>
  );
}
