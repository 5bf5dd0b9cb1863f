import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { acceptProposal, type Proposal, proposal } from "../state/changes.ts";
import { results } from "../state/results.ts";
import { counted, parts, t } from "../text/catalogue.ts";
import { Icon } from "./Icon.tsx";
import { Message } from "./Message.tsx";

function dismiss(): void {
  proposal.value = null;
}

/** A change to the schema as a diff, to apply or not. */
export function ProposalDialog({ shown }: { shown: Proposal }): JSX.Element {
  const { kind, before, after, leftOpen } = shown;
  const dialog = useRef<HTMLDialogElement>(null);
  const diff = useRef<HTMLDivElement>(null);

  useEffect(() => {
    dialog.current?.showModal();
    const view = import("../editor/diff.ts").then(
      ({ showDiff }) => diff.current && showDiff(diff.current, before, after),
    );
    return () => void view.then((shownView) => shownView?.destroy());
  }, [before, after]);

  return (
    <dialog ref={dialog} class="proposal" aria-labelledby="proposal-title" onClose={dismiss}>
      <h2 id="proposal-title">{t(`proposal.${kind}`)}</h2>
      <p class="aside">
        <Message parts={parts(before === after ? "proposal.nothing" : `proposal.${kind}.help`)} />
      </p>
      {before !== after && <div class="editor" ref={diff} />}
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
          disabled={before === after}
          onClick={() => acceptProposal(shown)}
        >
          {t("action.apply")}
        </button>
      </footer>
    </dialog>
  );
}
