import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { t } from "../language/catalogue.ts";
import { Dialog } from "../shared/Dialog.tsx";
import { useLink } from "../sharing/use-link.ts";
import { embedSnippet } from "./embedding.ts";

/** The markup that puts the scenario in another page. */
export function EmbedDialog({ onClose }: { onClose: () => void }): JSX.Element {
  const link = useLink();
  const field = useRef<HTMLTextAreaElement>(null);
  const [isCopied, setCopied] = useState(false);
  const snippet = link ? embedSnippet(link) : "";
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(snippet);
      setCopied(true);
    } catch {
      field.current?.select();
    }
  };
  return (
    <Dialog title={t("embed.title")} onClose={onClose}>
      <p class="aside">{t(link === null ? "notice.linkImpossible" : "embed.help")}</p>
      {link?.startsWith("file:") && <p>{t("embed.local")}</p>}
      {link !== null && (
        <textarea
          ref={field}
          class="code"
          rows={7}
          readOnly
          aria-label={t("embed.snippet")}
          value={snippet}
        />
      )}
      <footer>
        <span role="status">{isCopied && t("notice.copied")}</span>
        <button type="button" onClick={onClose}>
          {t("action.done")}
        </button>
        <button type="button" class="primary" disabled={!link} onClick={copy}>
          {t("embed.copy")}
        </button>
      </footer>
    </Dialog>
  );
}
