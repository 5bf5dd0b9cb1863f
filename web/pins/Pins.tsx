// Expected verdicts: the menu that sets them, and the line that says whether they hold.

import type { JSX } from "preact";
import type { Cell, PinChange, PinTotals, Verdict } from "../core/types.ts";
import { counted, t } from "../language/catalogue.ts";
import { results } from "../results/results.ts";
import { scenario, setColumns, updateView } from "../scenario/scenario.ts";
import { Icon } from "../shared/Icon.tsx";
import { Menu, MenuItem } from "../shared/Menu.tsx";
import { repin, setLabel, unpinAll } from "./pinning.ts";

/** With more rows than this, a column can be pinned only as a whole, and not row by row. */
const MAX_PINNED_ROWS = 10_000;

export function PinMenu({ row, column, cell }: { row: number; column: number; cell: Cell }): JSX.Element {
  const { rows = 0, pins } = results.value?.summary ?? {};
  const verdicts = new Set<Verdict>([cell.verdict, "pass", "reject"]);
  return (
    <Menu label={[<Icon name="pin" />, t("pin.menu")]}>
      {(close) => {
        const item = (title: string, change: PinChange, disabled = false): JSX.Element => (
          <MenuItem title={title} disabled={disabled} onClick={() => repin(column, change)} close={close} />
        );
        const hasOwn = scenario.value.pins?.some((pin) => pin.row === row) ?? false;
        return (
          <div class="pin-menu">
            <h2>{t("pin.cell")}</h2>
            {[...verdicts].map((verdict) =>
              item(
                t("pin.expect", { verdict: t(`verdict.${verdict}`) }),
                { cell: { row, verdict } },
                verdict === cell.pin,
              ),
            )}
            {cell.pin && hasOwn && item(t("pin.unpin"), { cell: { row, verdict: null } })}
            <h2>{t("pin.column")}</h2>
            {item(t("pin.present"), "present", rows > MAX_PINNED_ROWS)}
            {item(t("pin.allPass"), { column: { verdict: "pass" } })}
            {item(t("pin.allReject"), { column: { verdict: "reject" } })}
            {Boolean(pins?.pinned[column]) && item(t("pin.unpinColumn"), { column: { verdict: null } })}
            <h2>{t("pin.row")}</h2>
            <form
              onSubmit={(event) => {
                event.preventDefault();
                close();
              }}
            >
              <label>
                {t("pin.label")}
                <input
                  value={scenario.value.labels?.[row] ?? ""}
                  onInput={(event) => setLabel(row, event.currentTarget.value)}
                />
              </label>
            </form>
          </div>
        );
      }}
    </Menu>
  );
}

/** What a cell shows of its pin. */
export function PinMark({ cell: { pin, verdict } }: { cell: Cell }): JSX.Element | null {
  if (!pin) return null;
  const words = t(pin === verdict ? "pin.holds" : "pin.broken", { verdict: t(`verdict.${pin}`) });
  return (
    <i class="pin" role="img" aria-label={words} title={words}>
      <Icon name="pin" />
    </i>
  );
}

export function PinBar({
  pins: { held, broken, lost, hidden, firstBroken },
}: {
  pins: PinTotals;
}): JSX.Element | null {
  if (held + broken + lost + hidden.length === 0) return null;
  const { columns } = scenario.value;
  const show = ([row, column]: [number, number]): void =>
    updateView({ row, column, group: undefined, onlyDisagreements: false });
  return (
    <div class="pin-bar" role="status" data-broken={broken + lost > 0}>
      <Icon name="pin" />
      {broken > 0
        ? counted("pins.broken", broken, { all: held + broken })
        : held > 0 && counted("pins.held", held)}
      {firstBroken && (
        <button type="button" class="link" onClick={() => show(firstBroken)}>
          {t("pins.showFirst")}
        </button>
      )}
      {lost > 0 && <span>{counted("pins.lost", lost)}</span>}
      {hidden.length > 0 && (
        <>
          <span>{counted("pins.hidden", hidden.length)}</span>
          <button
            type="button"
            class="link"
            onClick={() => setColumns([...columns, ...hidden], columns.length)}
          >
            {t("pins.showHidden")}
          </button>
        </>
      )}
      <button type="button" class="link" onClick={unpinAll}>
        {t("pins.clear")}
      </button>
    </div>
  );
}
