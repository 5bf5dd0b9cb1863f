import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Account, Skip } from "../core/types.ts";
import { counted, t } from "../language/catalogue.ts";
import { SkippedDialog } from "./SkippedDialog.tsx";

/** One line that says what became of a text's records, with the way to those that were skipped. */
export function AccountBar({ account, isLog }: { account: Account; isLog: boolean }): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  const { records, judged, unjudged, chunks } = account;
  const kinds = Object.entries(account.skipped) as [Skip, number][];
  const skipped = kinds.reduce((sum, [, count]) => sum + count, 0);
  const joined = (all: (string | false)[]): string => all.filter(Boolean).join(t("account.separator"));
  const parts = joined([
    counted(isLog ? "account.calls" : "account.payloads", judged),
    unjudged > 0 && counted("account.unjudged", unjudged),
    chunks > 0 && counted("account.chunks", chunks),
    skipped > 0 &&
      t("account.kinds", {
        total: counted("account.skipped", skipped),
        kinds: joined(kinds.map(([kind, count]) => counted(`skipped.${kind}`, count))),
      }),
  ]);
  return (
    <div class="account">
      <p>{t("account.line", { records: counted("account.records", records), parts })}</p>{" "}
      {skipped > 0 && (
        <button type="button" class="link" onClick={() => setOpen(true)}>
          {t("skipped.show")}
        </button>
      )}
      {isOpen && skipped > 0 && <SkippedDialog kinds={kinds} onClose={() => setOpen(false)} />}
    </div>
  );
}
