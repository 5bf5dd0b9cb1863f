import type { JSX } from "preact";
import {
  CONVERSIONS,
  isMode,
  isProvider,
  KEYS,
  LIBRARIES,
  mode,
  runtimeOf,
  SWITCHES,
  TYPES,
} from "../columns/columns.ts";
import type { Mode } from "../core/types.ts";
import { showExport } from "../export/choice.ts";
import { parts, t } from "../language/catalogue.ts";
import { completeResults } from "../results/results.ts";
import { activeColumn, scenario, setColumns } from "../scenario/scenario.ts";
import { Icon } from "../shared/Icon.tsx";
import { Menu } from "../shared/Menu.tsx";
import { Message } from "../shared/Message.tsx";
import { ColumnSets } from "./ColumnSets.tsx";
import { ProviderToggles } from "./ProviderToggles.tsx";
import { RuntimeToggles } from "./RuntimeToggles.tsx";
import { Toggle } from "./Toggle.tsx";

/** The settings of the active column. */
export function Toggles(): JSX.Element {
  const { columns } = scenario.value;
  const index = activeColumn.value;
  const column = columns[index];
  const known = column && isMode(column) ? column : undefined;
  const current = known ?? mode("as-written", "strict");
  const change = (changes: Partial<Mode>): void =>
    setColumns(columns.with(index, { ...current, ...changes }), index);
  const runtime = column && runtimeOf(column);
  const profile = column && isProvider(column) ? column : undefined;
  const library = LIBRARIES.find((names) => names.some((name) => name === runtime))?.[0];
  return (
    <section class="toggles" aria-label={t("toggles.title")}>
      {profile ? (
        <ProviderToggles
          profile={profile}
          onChange={(other) => setColumns(columns.with(index, other), index)}
        />
      ) : runtime ? (
        <RuntimeToggles
          runtime={runtime}
          notes={completeResults.value?.summary.runtimes[index]}
          onChange={(other) => setColumns(columns.with(index, { runtime: other }), index)}
        />
      ) : (
        <>
          <Toggle
            label={t("toggles.keys")}
            options={KEYS.map((keys) => ({
              value: keys,
              name: t(`keys.${keys}`),
              help: parts(`keys.${keys}.help`),
            }))}
            value={known?.keys}
            onChange={(keys) => change({ keys })}
          />
          <Toggle
            label={t("toggles.types")}
            options={TYPES.map((types) => ({
              value: types,
              name: t(`types.${types}`),
              help: parts(`types.${types}.help`),
            }))}
            value={known?.types}
            onChange={(types) => change({ types })}
          />
        </>
      )}
      <div class="column-actions">
        <Menu label={[<Icon name="plus" />, t("columns.menu")]}>
          {(close) => <ColumnSets columns={columns} current={current} close={close} />}
        </Menu>
        {library && (
          <button type="button" onClick={() => showExport({ target: library, column })}>
            {t("provider.showCode")}
          </button>
        )}
        {profile && (
          <button
            type="button"
            onClick={() => showExport({ target: profile.provider, drop: profile.drop?.join(", ") })}
          >
            {t("provider.show")}
          </button>
        )}
        {runtime || profile ? (
          <button type="button" onClick={() => change({})}>
            {t("runtime.toModes")}
          </button>
        ) : (
          <Menu label={[t("toggles.options"), <Icon name="down" />]}>
            {() => <Switches current={current} change={change} />}
          </Menu>
        )}
      </div>
    </section>
  );
}

function Switches({
  current,
  change,
}: {
  current: Mode;
  change: (changes: Partial<Mode>) => void;
}): JSX.Element {
  return (
    <>
      {SWITCHES.map((name) => (
        <label class="switch" key={name}>
          <input
            type="checkbox"
            checked={current[name]}
            onChange={() => change({ [name]: !current[name] })}
          />
          <Message parts={parts(`switch.${name}`)} />
        </label>
      ))}
      <fieldset disabled={current.types !== "controlled"}>
        <legend>{t("toggles.conversions")}</legend>
        {CONVERSIONS.map((name) => {
          const on = current.convert[name] !== false;
          return (
            <label class="switch" key={name}>
              <input
                type="checkbox"
                checked={on}
                onChange={() => change({ convert: { ...current.convert, [name]: !on } })}
              />
              <Message parts={parts(`switch.${name}`)} />
            </label>
          );
        })}
      </fieldset>
    </>
  );
}
