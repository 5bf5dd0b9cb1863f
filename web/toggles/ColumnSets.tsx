import type { JSX } from "preact";
import {
  defaultColumns,
  grid,
  isMode,
  isProvider,
  KEYS,
  LIBRARIES,
  libraryColumns,
  nextColumn,
  PROVIDERS,
  runtimeOf,
  TYPES,
} from "../columns/columns.ts";
import type { Column, Mode } from "../core/types.ts";
import { profileOf } from "../export/choice.ts";
import { t } from "../language/catalogue.ts";
import { setColumns } from "../scenario/scenario.ts";
import { MenuItem } from "../shared/Menu.tsx";

export function ColumnSets({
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
