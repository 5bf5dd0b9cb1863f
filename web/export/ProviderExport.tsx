import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { addPayloads } from "../changes/changes.ts";
import { isProvider, mode } from "../columns/columns.ts";
import type {
  Acceptance,
  Cause,
  Converted,
  Difference,
  Form,
  Provider,
  RuleSheet,
  Support,
} from "../core/types.ts";
import { backgroundWorker } from "../core/workers.ts";
import { counted, listed, type Part, parts, t } from "../language/catalogue.ts";
import { results } from "../results/results.ts";
import { scenario, schemaParts, setColumns, sourceOf, updateView } from "../scenario/scenario.ts";
import { Icon, TONE_ICONS } from "../shared/Icon.tsx";
import type { Tone } from "../shared/tone.ts";
import { exportChoice, exportMarks, profileOf, showExport } from "./choice.ts";
import { type ExportNote, ExportNotes, ExportPanel } from "./ExportPanel.tsx";
import { useAnswer } from "./use-answer.ts";

const TONES: Record<Support, Tone> = {
  enforced: "open",
  accepted: "open",
  ignored: "surprise",
  unconfirmed: "slipped",
  refused: "error",
};

interface Answer {
  acceptance: Acceptance;
  converted: Converted;
  rules: RuleSheet;
}

export function ProviderExport({ provider }: { provider: Provider }): JSX.Element {
  const [source, profile, { drop }] = [sourceOf(scenario.value), profileOf(provider), exportChoice.value];
  const forms: Form[] =
    provider === "openai" ? ["schema", "tool", "responses-tool", "output"] : ["schema", "tool", "output"];
  const form = forms.includes(exportChoice.value.form) ? exportChoice.value.form : "tool";
  const answer = useAnswer(
    (): Promise<Answer | null> =>
      backgroundWorker.call("export", async (api) => {
        const [acceptance, converted] = [
          await api.checkProvider(source, profile),
          await api.convertSchema(source, profile, form),
        ];
        return acceptance && converted && { acceptance, converted, rules: await api.ruleSheet(provider) };
      }),
    [...schemaParts(scenario.value), form, drop],
  );

  const causes = answer.stale ? undefined : answer.value?.acceptance.causes;
  useEffect(() => {
    const mark = (cause: Cause) => ({
      place: cause.place,
      tone: TONES[cause.support],
      message: [
        ...parts("export.mark", {
          provider: t(`target.${provider}`),
          support: t(`support.${cause.support}`),
        }),
        ...causeParts(cause),
      ],
    });
    exportMarks.value = causes?.map(mark) ?? null;
    return () => {
      exportMarks.value = null;
    };
  }, [causes, t(`support.refused`)]);

  const controls = (
    <select
      aria-label={t("export.form")}
      value={form}
      onChange={(event) => showExport({ form: event.currentTarget.value as Form })}
    >
      {forms.map((name) => (
        <option key={name} value={name}>
          {t(name === "tool" && provider === "openai" ? "export.form.chat" : `export.form.${name}`)}
        </option>
      ))}
    </select>
  );
  return (
    <>
      {provider === "generic" && (
        <label class="export-drop">
          {t("export.drop")}
          <input
            value={drop}
            spellcheck={false}
            onInput={(event) => showExport({ drop: event.currentTarget.value })}
          />
        </label>
      )}
      <ExportPanel
        answer={answer}
        output={({ converted }) => ({ text: converted.text, fileName: `${provider}.json` })}
        controls={controls}
      >
        {({ acceptance, converted, rules }) => (
          <>
            <OriginalAcceptance acceptance={acceptance} />
            <Copy provider={provider} converted={converted} />
            {provider !== "generic" && <Rules rules={rules} />}
          </>
        )}
      </ExportPanel>
    </>
  );
}

function causeParts({ kind }: Cause): Part[] {
  return parts(kind.kind === "limit" ? `limit.${kind.measure}` : `cause.${kind.kind}`, kind);
}

function fromCause(cause: Cause): ExportNote {
  const tone = TONES[cause.support];
  return {
    tone,
    icon: TONE_ICONS[tone],
    message: causeParts(cause),
    place: cause.place,
    badge: t(`support.${cause.support}`),
  };
}

function OriginalAcceptance({ acceptance: { support, causes } }: { acceptance: Acceptance }): JSX.Element {
  const isFine = support === "enforced";
  return (
    <section>
      <h2>{t("export.asItIs")}</h2>
      <p
        class={`export-standing ${isFine ? "outcome-clean" : `tone-${TONES[support]}`}`}
        data-support={support}
      >
        <Icon name={isFine ? "check" : TONE_ICONS[TONES[support]]} />
        {t(`acceptance.${support}`)}
      </p>
      {causes.length > 0 && (
        <details>
          <summary>{counted("export.causes", causes.length)}</summary>
          <ExportNotes all={causes.map(fromCause)} />
        </details>
      )}
    </section>
  );
}

function Copy({
  provider,
  converted: { differences, obstacles, unconfirmed },
}: {
  provider: Provider;
  converted: Converted;
}): JSX.Element {
  const losses = differences.filter(({ isLoss }) => isLoss);
  /** Puts the copy beside the original. */
  const addColumn = (): void => {
    const { columns } = scenario.peek();
    const others = columns.filter((column) => !isProvider(column) || column.provider !== provider);
    const beside = others.some((column) => !isProvider(column))
      ? others
      : [mode("as-written", "strict"), ...others];
    setColumns([...beside, profileOf(provider)], beside.length);
  };
  const fromDifference = ({ kind, place, isLoss, witness }: Difference): ExportNote => ({
    tone: isLoss ? "slipped" : "surprise",
    icon: isLoss ? "warning" : "info",
    message: parts(`difference.${kind.kind}`, kind),
    place,
    details: isLoss && (
      <p class="witness">
        {t(witness === null ? "export.noWitness" : "export.witness")}
        {witness !== null && <code>{witness}</code>}
      </p>
    ),
    // A plain payload is judged by the picked tool, and another tool's witness would prove nothing there.
    actions: witness !== null && (place.tool === null || place.tool === results.value?.summary.tool) && (
      <button
        type="button"
        onClick={() => {
          addColumn();
          void addPayloads([witness], parts("notice.witnessAdded"));
        }}
      >
        {t("action.addWitness")}
      </button>
    ),
  });
  return (
    <section>
      <h2>{t("export.theCopy")}</h2>
      {obstacles.length > 0 && (
        <p class="export-standing tone-error">
          <Icon name="cross" />
          {t("export.cannot")}
        </p>
      )}
      <ExportNotes all={[...obstacles, ...unconfirmed].map(fromCause)} />
      {(losses.length > 0 || obstacles.length === 0) && (
        <p>{losses.length > 0 ? counted("export.lossy", losses.length) : t("export.exact")}</p>
      )}
      <div class="export-actions">
        <button
          type="button"
          onClick={() => {
            addColumn();
            updateView({ tab: "table" });
          }}
        >
          {t("export.compare")}
        </button>
        <button type="button" onClick={() => showExport({ target: "zod", column: profileOf(provider) })}>
          {t("export.validator")}
        </button>
      </div>
      <ExportNotes all={[...losses, ...differences.filter(({ isLoss }) => !isLoss)].map(fromDifference)} />
    </section>
  );
}

function Rules({ rules: { recorded, keywords, formats, limits } }: { rules: RuleSheet }): JSX.Element {
  const limit = ({ measure, limit, support }: RuleSheet["limits"][number]): string =>
    t(support === "unconfirmed" ? "export.rules.unconfirmedLimit" : "export.rules.limit", {
      measure: t(`measure.${measure}`),
      limit,
    });
  return (
    <details class="export-rules">
      <summary>{t("export.rules", { date: recorded })}</summary>
      <p class="aside">{t("export.rules.method")}</p>
      <dl>
        {(Object.keys(TONES) as Support[]).map((support) => {
          const names = keywords.filter((rule) => rule.support === support).map((rule) => rule.keyword);
          return (
            names.length > 0 && (
              <div key={support}>
                <dt>{t(`support.${support}`)}</dt>
                <dd>
                  <code>{names.join(" ")}</code>
                </dd>
              </div>
            )
          );
        })}
        <div>
          <dt>{t("export.rules.formats")}</dt>
          <dd>
            <code>{formats.join(" ")}</code>
          </dd>
        </div>
        <div>
          <dt>{t("export.rules.limits")}</dt>
          <dd>{listed(limits.map(limit))}</dd>
        </div>
      </dl>
    </details>
  );
}
