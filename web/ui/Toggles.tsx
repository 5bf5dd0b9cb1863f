import type { JSX } from "preact";
import type { Column, Mode } from "../core/types.ts";
import {
  CONVERSIONS,
  defaultColumns,
  grid,
  isMode,
  isProvider,
  KEYS,
  LIBRARIES,
  libraryColumns,
  mode,
  nextColumn,
  PROVIDERS,
  runtimeOf,
  SWITCHES,
  TYPES,
} from "../state/columns.ts";
import { profileOf, showExport } from "../state/exporting.ts";
import { fresh } from "../state/results.ts";
import { activeColumn, scenario, setColumns } from "../state/scenario.ts";
import { parts, t } from "../text/catalogue.ts";
import { Icon } from "./Icon.tsx";
import { Menu, MenuItem } from "./Menu.tsx";
import { Message } from "./Message.tsx";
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
          notes={fresh.value?.summary.runtimes[index]}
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

function ColumnSets({
  columns,
  current,
  close,
}: {
  columns: Column[];
  current: Mode;
  close: () => void;
}): JSX.Element {
  const next = nextColumn(columns);
  const runtime = [...LIBRARIES.map(([first]) => first), ...LIBRARIES.flat()].find(
    (name) => !columns.some((column) => runtimeOf(column) === name),
  );
  const provider = PROVIDERS.find(
    (name) => !columns.some((column) => isProvider(column) && column.provider === name),
  );
  const show = (set: Column[]) => (): void => {
    const same = set.findIndex(
      (column) => isMode(column) && column.keys === current.keys && column.types === current.types,
    );
    setColumns(set, same < 0 ? 1 : same);
  };
  return (
    <>
      <MenuItem
        title={t("columns.add")}
        disabled={!next}
        onClick={() => next && setColumns([...columns, next], columns.length)}
        close={close}
      />
      <MenuItem
        title={t("columns.addRuntime")}
        disabled={!runtime}
        onClick={() => runtime && setColumns([...columns, { runtime }], columns.length)}
        close={close}
      />
      <MenuItem
        title={t("provider.add")}
        disabled={!provider}
        onClick={() => provider && setColumns([...columns, profileOf(provider)], columns.length)}
        close={close}
      />
      <MenuItem
        title={t("columns.runtimes")}
        detail={t("columns.runtimes.detail")}
        onClick={() => setColumns(libraryColumns(), 1)}
        close={close}
      />
      <MenuItem
        title={t("columns.allKeys")}
        onClick={show(KEYS.map((keys) => ({ ...current, keys })))}
        close={close}
      />
      <MenuItem
        title={t("columns.allTypes")}
        onClick={show(TYPES.map((types) => ({ ...current, types })))}
        close={close}
      />
      <MenuItem title={t("columns.grid")} onClick={show(grid())} close={close} />
      <MenuItem title={t("columns.reset")} onClick={show(defaultColumns())} close={close} />
    </>
  );
}
