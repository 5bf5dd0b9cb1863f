import type { JSX } from "preact";
import { addPayloads, applyFix, proposeClosing } from "../changes/changes.ts";
import type { Finding } from "../core/types.ts";
import { SchemaLink } from "../editor/SchemaLink.tsx";
import { counted, parts, t } from "../language/catalogue.ts";
import { scenario } from "../scenario/scenario.ts";
import { FindingList } from "../shared/FindingList.tsx";
import { Icon, type IconName } from "../shared/Icon.tsx";
import { Message } from "../shared/Message.tsx";
import { audit, currentAudit } from "./audit.ts";
import { fixLabel, flawParts, reasonParts } from "./flaws.ts";
import { Outline } from "./Outline.tsx";

const APPEARANCE: Record<Finding["severity"], [tone: string, icon: IconName]> = {
  leak: ["slipped", "warning"],
  warning: ["error", "minus"],
  advice: ["open", "question"],
};

export function AuditView(): JSX.Element {
  const shown = audit.value;
  const stale = !currentAudit.value;
  if (scenario.value.schema.trim() === "") return <p class="panel empty">{t("audit.noSchema")}</p>;
  if (!shown || shown.failed)
    return <p class="panel empty">{t(shown ? "status.failed" : "audit.working")}</p>;
  const advice = shown.findings.filter((finding) => finding.severity === "advice");
  const serious = shown.findings.filter((finding) => finding.severity !== "advice");
  return (
    <div class="audit" data-stale={stale} aria-busy={stale}>
      <section class="panel" aria-label={t("audit.findings")} inert={stale}>
        <h2>{t("audit.findings")}</h2>
        {serious.length === 0 && (
          <p class="all-clear outcome-clean">
            <Icon name="check" />
            {t(shown.objects.some((node) => node.standing === "unknown") ? "audit.noneKnown" : "audit.none")}
          </p>
        )}
        <Findings findings={serious} />
        {advice.length > 0 && (
          <details>
            <summary>{counted("audit.advice", advice.length)}</summary>
            <Findings findings={advice} />
          </details>
        )}
      </section>
      {shown.objects.length > 0 && <Outline nodes={shown.objects} />}
    </div>
  );
}

function Findings({ findings }: { findings: Finding[] }): JSX.Element {
  return <FindingList all={findings}>{(finding) => <FindingItem finding={finding} />}</FindingList>;
}

function FindingItem({ finding }: { finding: Finding }): JSX.Element {
  const { severity, flaw, place, witness, object, fix } = finding;
  const [tone, icon] = APPEARANCE[severity];
  return (
    <li class={`tone-${tone}`} data-rule={flaw.rule}>
      <Icon name={icon} />
      <div>
        <b>
          <Message parts={flawParts(flaw)} />
        </b>
        <p class="aside">
          <Message parts={reasonParts(flaw)} />
        </p>
        {severity === "leak" && (
          <p class="witness">
            {t(witness === null ? "audit.noWitness" : "audit.witness")}
            {witness !== null && <code>{witness}</code>}
          </p>
        )}
        <div class="finding-actions">
          {fix && (
            <button type="button" onClick={() => applyFix(finding)}>
              {fixLabel(flaw)}
            </button>
          )}
          {object !== null && (
            <button type="button" onClick={() => proposeClosing(object)}>
              {t("action.closeObject")}
            </button>
          )}
          {witness !== null && (
            <button type="button" onClick={() => addPayloads([witness], parts("notice.witnessAdded"))}>
              {t("action.addWitness")}
            </button>
          )}
          <SchemaLink place={place} />
        </div>
      </div>
    </li>
  );
}
