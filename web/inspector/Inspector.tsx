import type { JSX } from "preact";
import { columnSubtitle, columnTitle } from "../columns/names.ts";
import type { UnionNote } from "../core/types.ts";
import { openLesson } from "../documents/documents.ts";
import { isEditable, revealInPayloads } from "../editor/reveal.ts";
import { SchemaLink } from "../editor/SchemaLink.tsx";
import { counted, parts, t } from "../language/catalogue.ts";
import { PinMenu } from "../pins/Pins.tsx";
import { type Finding, findings, fromError, unlisted } from "../results/findings.ts";
import { type Results, results } from "../results/results.ts";
import { scenario, setOverride, update } from "../scenario/scenario.ts";
import { Icon, OUTCOME_ICONS, TONE_ICONS } from "../shared/Icon.tsx";
import { Message } from "../shared/Message.tsx";
import { Diff } from "./Diff.tsx";
import { CallItem, HandlerMenu, RetryItem } from "./Handler.tsx";

/** The selected cell: the reasons for its verdict, and what the handler receives. */
export function Inspector({
  results: { inspection, scenario, query },
  stale,
}: {
  results: Results;
  stale: boolean;
}): JSX.Element {
  const [cell, column] = [inspection?.row.cells[0], scenario.columns[query.column]];
  if (!inspection || !cell || !column) return <NothingSelected isInLesson={Boolean(scenario.lesson)} />;
  // The handler that is derived from the schema is not the one in a lesson's story.
  const call = scenario.lesson && typeof scenario.handler !== "string" ? null : cell.call;
  const found = findings(inspection.row, cell);
  return (
    <section class="panel inspector" aria-label={t("inspector.title")}>
      <header>
        <h2 class={`outcome-${cell.outcome}`}>
          <Icon name={OUTCOME_ICONS[cell.outcome]} />
          <b>{t(`inspector.${cell.outcome}`)}</b>
          <span>
            {t("inspector.where", {
              row: inspection.row.index + 1,
              title: columnTitle(column),
              subtitle: columnSubtitle(column),
            })}
            {inspection.row.id && ` · ${inspection.row.id}`}
          </span>
        </h2>
        <PinMenu row={inspection.row.index} column={query.column} cell={cell} />
        <HandlerMenu />
      </header>
      <div class="inspector-body" inert={stale}>
        <ul class="findings">
          {found.map((finding) => (
            <FindingItem finding={finding} />
          ))}
          {found.length === 0 && <li class="aside">{t("inspector.nothing")}</li>}
          {unlisted(cell) > 0 && <li class="aside">{t("note.more", { count: unlisted(cell) })}</li>}
          {call && <CallItem call={call} />}
          {cell.outcome === "rejected" && <RetryItem cell={cell} />}
        </ul>
        {inspection.diff.length > 0 && <Diff lines={inspection.diff} />}
      </div>
    </section>
  );
}

function NothingSelected({ isInLesson }: { isInLesson: boolean }): JSX.Element {
  return (
    <div class="inspector empty">
      <p>{t("inspector.none")}</p>
      {!isInLesson && (
        <button type="button" class="link" onClick={() => openLesson(1)}>
          {t("lessons.invite")}
        </button>
      )}
    </div>
  );
}

function FindingItem({ finding }: { finding: Finding }): JSX.Element {
  const { tone, range, schema, force, unions, pick } = finding;
  const { tool: picked, tools = [] } = results.value?.summary ?? {};
  const tool = pick === undefined || tools.length < 2 ? null : (pick ?? picked);
  return (
    <li class={`tone-${tone}`}>
      <Icon name={TONE_ICONS[tone]} />
      <div>
        <Statement finding={finding} />
        <div class="finding-actions">
          <button type="button" class="link" onClick={() => revealInPayloads(range, true)}>
            {t("place.inPayloads", range)}
          </button>
          {schema && isEditable(schema) && <SchemaLink place={schema} />}
          {tool && tool !== scenario.value.tool && (
            <button type="button" class="link" onClick={() => update({ tool })}>
              {t("action.judgeAs", { name: tool })}
            </button>
          )}
          {force && (
            <button
              type="button"
              class="link"
              title={t("override.explanation")}
              onClick={() => setOverride(force.address, force.to)}
            >
              {t(`override.${force.to}.action`)}
            </button>
          )}
        </div>
        {unions?.map((union) => (
          <OtherBranches union={union} />
        ))}
      </div>
    </li>
  );
}

function Statement({ finding: { path, message } }: { finding: Finding }): JSX.Element {
  return (
    <>
      {path && <code class="path">{path}</code>}
      <Message parts={message} />
    </>
  );
}

function OtherBranches({ union }: { union: UnionNote }): JSX.Element | null {
  const { meant, tag, others, otherCount } = union;
  if (otherCount === 0) return null;
  const reason = meant === null ? "union.none" : tag ? "union.byTag" : "union.closest";
  return (
    <details>
      <summary>
        <Message parts={parts(reason, { ...union, ...tag })} /> {counted("union.others", otherCount)}
      </summary>
      <dl>
        {others.map(({ name, errors }) => (
          <>
            <dt>{name}</dt>
            {errors.map((error) => (
              <dd>
                <Statement finding={fromError(error)} />
              </dd>
            ))}
          </>
        ))}
      </dl>
      {otherCount > others.length && t("note.more", { count: otherCount - others.length })}
    </details>
  );
}
