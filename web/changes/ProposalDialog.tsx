import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { columnName } from "../columns/names.ts";
import { counted, parts, t } from "../language/catalogue.ts";
import { results } from "../results/results.ts";
import { Dialog } from "../shared/Dialog.tsx";
import { Icon } from "../shared/Icon.tsx";
import { Message } from "../shared/Message.tsx";
import { acceptProposal, type Proposal, proposal } from "./changes.ts";

function dismiss(): void {
  proposal.value = null;
}

/** A change to the schema as a diff, to apply or not. */
export function ProposalDialog({ shown }: { shown: Proposal }): JSX.Element {
  const { kind, before, after, leftOpen, solution } = shown;
  const columns = (solution?.columns ?? []).map((column) => `“${columnName(column)}”`);
  const isEmpty = before === after && columns.length === 0;
  const diff = useRef<HTMLDivElement>(null);

  useEffect(() => {
    const view = import("../editor/diff.ts").then(
      ({ showDiff }) => diff.current && showDiff(diff.current, before, after),
    );
    return () => void view.then((shownView) => shownView?.destroy());
  }, [before, after]);

  return (
    <Dialog title={t(`proposal.${kind}`)} onClose={dismiss}>
      <p class="aside">
        <Message parts={parts(isEmpty && !solution ? "proposal.nothing" : `proposal.${kind}.help`)} />
      </p>
      {before !== after && <div class="editor" ref={diff} />}
      {columns.length > 0 && (
        <p>{t(solution?.pins?.length ? "proposal.pinnedColumns" : "proposal.columns", { columns })}</p>
      )}
      {kind === "close" && before !== after && results.value?.summary.schemaRead.wrapper === "gemini" && (
        <p class="aside">
          <Message parts={parts("proposal.gemini")} />
        </p>
      )}
      {leftOpen.length > 0 && (
        <section>
          <h3>{counted("proposal.leftOpen", leftOpen.length)}</h3>
          <ul class="findings">
            {leftOpen.map(({ path, reason }) => (
              <li class="tone-slipped">
                <Icon name="warning" />
                <div>
                  <code class="path">{path || t("outline.top")}</code>
                  <Message parts={parts(`obstacle.${reason}`)} />
                </div>
              </li>
            ))}
          </ul>
        </section>
      )}
      <footer>
        <button type="button" onClick={dismiss}>
          {t("action.cancel")}
        </button>
        <button
          type="button"
          class="primary"
          autofocus
          disabled={isEmpty}
          onClick={() => acceptProposal(shown)}
        >
          {t("action.apply")}
        </button>
      </footer>
    </Dialog>
  );
}
