import type { JSX } from "preact";
import { applyPatch } from "../changes/changes.ts";
import type { Group, Inventory } from "../core/types.ts";
import { counted, formatNumber, listed, parts, problemParts, t, withHint } from "../language/catalogue.ts";
import { updateView } from "../scenario/scenario.ts";
import { Message } from "../shared/Message.tsx";

/** Why the payloads would fail once closed, by cause. */
export function InventoryView({ inventory, stale }: { inventory: Inventory; stale: boolean }): JSX.Element {
  const isKey = (group: Group): boolean => group.example.problem.kind === "undeclared";
  if (inventory.groups.length === 0) return <p class="panel empty">{t("inventory.none")}</p>;
  return (
    <section class="panel inventory" aria-label={t("views.inventory")} inert={stale}>
      <Groups title={t("inventory.keys")} groups={inventory.groups.filter(isKey)} />
      <Groups title={t("inventory.errors")} groups={inventory.groups.filter((group) => !isKey(group))} />
      {inventory.ungrouped > 0 && <p class="aside">{t("note.more", { count: inventory.ungrouped })}</p>}
    </section>
  );
}

function Groups({ title, groups }: { title: string; groups: Group[] }): JSX.Element | null {
  if (groups.length === 0) return null;
  return (
    <table>
      <thead>
        <tr>
          <th scope="col">{t("inventory.count")}</th>
          <th scope="col">{title}</th>
          <th scope="col">{t("inventory.values")}</th>
          <td />
        </tr>
      </thead>
      <tbody>
        {groups.map((group) => (
          <GroupRow key={group.id} group={group} />
        ))}
      </tbody>
    </table>
  );
}

function GroupRow({ group }: { group: Group }): JSX.Element {
  const { id, path, count, rows, types, samples, example, declare } = group;
  const isKey = example.problem.kind === "undeclared";
  return (
    <tr class={isKey ? "tone-slipped" : "tone-error"}>
      <td>{formatNumber(count)}</td>
      <th scope="row">
        {path && <code class="path">{path}</code>}
        <Message parts={withHint(isKey ? [] : problemParts(example.problem), example.hint)} />
      </th>
      <td>
        {listed(types)}{" "}
        {samples.map((sample) => (
          <code key={sample}>{sample}</code>
        ))}
      </td>
      <td>
        <div class="finding-actions">
          {declare && (
            <button
              type="button"
              onClick={() => applyPatch(declare, parts("notice.declared", { path, types }))}
            >
              {t("action.declare")}
            </button>
          )}
          <button type="button" onClick={() => updateView({ tab: "table", group: id, row: null })}>
            {counted("inventory.show", rows)}
          </button>
        </div>
      </td>
    </tr>
  );
}
