import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Skip, SkippedRecord } from "../core/types.ts";
import { tableWorker } from "../core/workers.ts";
import { revealInPayloads } from "../editor/reveal.ts";
import { counted, t } from "../language/catalogue.ts";
import { scenario } from "../scenario/scenario.ts";
import { Dialog } from "../shared/Dialog.tsx";

/** How many more records each "Show more" lists. */
const PAGE = 200;

interface Props {
  /** How many records there are of each kind. There is at least one kind. */
  kinds: [Skip, number][];
  onClose: () => void;
}

/** The records that gave no row, one kind at a time. */
export function SkippedDialog({ kinds, onClose }: Props): JSX.Element {
  const [{ kind, wanted }, setChoice] = useState({ kind: kinds[0]?.[0] ?? "other", wanted: PAGE });
  const [records, setRecords] = useState<SkippedRecord[] | "failed">([]);
  const count = kinds.find(([other]) => other === kind)?.[1] ?? 0;

  useEffect(() => {
    let isCurrent = true;
    tableWorker
      .call("table", async (api) => api.skipped(kind, wanted))
      .catch(() => "failed" as const)
      .then((found) => isCurrent && setRecords(found));
    return () => {
      isCurrent = false;
    };
  }, [kind, wanted, count]);

  const reveal = ({ range }: SkippedRecord): void => {
    onClose();
    // The dialog gives the focus back as it closes, so the editor can take it only afterwards.
    setTimeout(() => revealInPayloads(range, true));
  };
  return (
    <Dialog title={t("skipped.title")} onClose={onClose}>
      <p>{t("skipped.intro")}</p>
      <fieldset class="segments skipped-kinds" aria-label={t("skipped.kinds")}>
        {kinds.map(([other, total]) => (
          <label key={other}>
            <input
              type="radio"
              name="skipped"
              checked={other === kind}
              onChange={() => setChoice({ kind: other, wanted: PAGE })}
            />
            {counted(`skipped.${other}`, total)}
          </label>
        ))}
      </fieldset>
      {records === "failed" ? (
        <p role="alert">{t("status.failed")}</p>
      ) : (
        <ol class="skipped">
          {records.map((record) => (
            <li>
              <button
                type="button"
                class="link"
                disabled={Boolean(scenario.value.attached)}
                onClick={() => reveal(record)}
              >
                {t("skipped.line", record.range)}
              </button>
              <code>{record.excerpt}</code>
            </li>
          ))}
        </ol>
      )}
      <footer>
        {wanted < count && (
          <button type="button" onClick={() => setChoice({ kind, wanted: wanted + PAGE })}>
            {t("skipped.more")}
          </button>
        )}
        <button type="button" onClick={onClose}>
          {t("skipped.close")}
        </button>
      </footer>
    </Dialog>
  );
}
