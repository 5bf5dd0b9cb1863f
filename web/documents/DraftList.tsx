import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { formatTime, t } from "../language/catalogue.ts";
import { Icon } from "../shared/Icon.tsx";
import { MenuItem } from "../shared/Menu.tsx";
import { currentDraft, openDraft } from "./documents.ts";
import { type DraftEntry, deleteDraft, listDrafts } from "./drafts.ts";

export function DraftList({ close }: { close: () => void }): JSX.Element {
  const [drafts, setDrafts] = useState(listDrafts);
  const remove = async (entry: DraftEntry): Promise<void> => {
    if (!confirm(t("drafts.confirmDelete", entry))) return;
    await deleteDraft(entry.id);
    setDrafts(listDrafts());
  };
  return (
    <section>
      <h2>{t("drafts.title")}</h2>
      {drafts.length === 0 && <p>{t("drafts.none")}</p>}
      {drafts.map((entry) => {
        const isOpen = entry.id === currentDraft.value?.id;
        const title = t(isOpen ? "drafts.current" : "drafts.entry", {
          ...entry,
          time: formatTime(entry.savedAt),
        });
        return (
          <div class="draft" key={entry.id}>
            <MenuItem
              title={title}
              detail={entry.preview}
              disabled={isOpen}
              onClick={() => openDraft(entry)}
              close={close}
            />
            {!isOpen && (
              <button
                type="button"
                class="quiet"
                aria-label={t("drafts.delete", entry)}
                onClick={() => remove(entry)}
              >
                <Icon name="cross" />
              </button>
            )}
          </div>
        );
      })}
    </section>
  );
}
