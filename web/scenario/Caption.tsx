// The author's title and note. They are text, never markup.

import type { JSX } from "preact";
import { t } from "../language/catalogue.ts";
import { Dialog } from "../shared/Dialog.tsx";
import { Icon } from "../shared/Icon.tsx";
import { scenario, update } from "./scenario.ts";

export function Caption({ onEdit }: { onEdit: () => void }): JSX.Element | null {
  const { title, note } = scenario.value;
  if (!title && !note) return null;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a long note scrolls, and the keyboard must reach it.
    <section class="caption" aria-label={t("caption.name")} tabIndex={0}>
      <div>
        {title && <h2>{title}</h2>}
        {note && <p class="note">{note}</p>}
      </div>
      <button
        type="button"
        class="quiet"
        aria-label={t("caption.edit")}
        title={t("caption.edit")}
        onClick={onEdit}
      >
        <Icon name="edit" />
      </button>
    </section>
  );
}

/** Each keystroke goes to the scenario, so closing it in any way loses nothing. */
export function CaptionDialog({ onClose }: { onClose: () => void }): JSX.Element {
  const { title = "", note = "" } = scenario.value;
  return (
    <Dialog title={t("caption.name")} onClose={onClose}>
      <p class="aside">{t("caption.help")}</p>
      <label>
        {t("caption.title")}
        <input value={title} onInput={(event) => update({ title: event.currentTarget.value })} />
      </label>
      <label>
        {t("caption.note")}
        <textarea rows={5} value={note} onInput={(event) => update({ note: event.currentTarget.value })} />
      </label>
      <footer>
        <button type="button" class="primary" onClick={onClose}>
          {t("action.done")}
        </button>
      </footer>
    </Dialog>
  );
}
