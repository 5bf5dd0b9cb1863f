// Validator code, types and test files.

import type { JSX } from "preact";
import { auditor } from "../core/engine.ts";
import type { CodeLoss, Column, Language, Runner } from "../core/types.ts";
import { whole } from "../state/attachment.ts";
import { isProvider, mode, PROVIDERS } from "../state/columns.ts";
import { choice, showExport } from "../state/exporting.ts";
import { scenario, schemaParts, sourceOf } from "../state/scenario.ts";
import { parts, t } from "../text/catalogue.ts";
import { columnName } from "../text/columns.ts";
import { Message } from "../ui/Message.tsx";
import { useAnswer } from "./answer.ts";
import { Remarks, Sheet } from "./Sheet.tsx";

const CLOSED = mode("closed", "strict");

function nameOf(column: Column): string {
  return isProvider(column)
    ? t("export.column.provider", { provider: t(`target.${column.provider}`) })
    : columnName(column);
}

export function CodeExport({ language }: { language: Language }): JSX.Element {
  const [source, { column = CLOSED }] = [sourceOf(scenario.value), choice.value];
  const answer = useAnswer(
    () => auditor.call((api) => api.generateCode(source, language, column)),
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
    <Sheet answer={answer} output={(code) => code} controls={controls}>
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
    </Sheet>
  );
}

export function TestExport({ runner }: { runner: Runner }): JSX.Element {
  const tested = scenario.value;
  const answer = useAnswer(async () => {
    const json = JSON.stringify(await whole(scenario.peek()));
    return auditor.call((api) => api.generateTests(json, runner));
  }, [
    ...schemaParts(tested),
    ...[tested.payloads, tested.attached, tested.columns, tested.pins, tested.labels, tested.title],
  ]);
  return (
    <Sheet answer={answer} output={(code) => code}>
      {({ losses }) => (
        <section>
          <p>{t(tested.pins?.length ? "export.tests.pinned" : "export.tests.unpinned")}</p>
          <Losses losses={losses} />
        </section>
      )}
    </Sheet>
  );
}

function Losses({ losses }: { losses: CodeLoss[] }): JSX.Element | null {
  if (losses.length === 0) return null;
  return (
    <>
      <h2>{t("export.code.lossy")}</h2>
      <Remarks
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
