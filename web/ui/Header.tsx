import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { EXAMPLES, type ExampleId } from "../examples.ts";
import logo from "../icon.svg";
import { currentDraft, openDraft, openExample } from "../state/documents.ts";
import { type DraftEntry, deleteDraft, listDrafts } from "../state/drafts.ts";
import { asScenario, pickFile } from "../state/files.ts";
import { scenario } from "../state/scenario.ts";
import { copyLink, saveFile } from "../state/sharing.ts";
import { switchTheme } from "../state/theme.ts";
import { formatTime, t } from "../text/catalogue.ts";
import { Icon } from "./Icon.tsx";
import { LanguageSwitch } from "./LanguageSwitch.tsx";
import { LessonMenu } from "./LessonMenu.tsx";
import { Menu, MenuItem } from "./Menu.tsx";

export type DialogName = "caption" | "embed";

export function Header({ onDialog }: { onDialog: (name: DialogName) => void }): JSX.Element {
  const examples = (Object.keys(EXAMPLES) as ExampleId[]).filter((id) => id !== "blank");
  return (
    <header class="header">
      <h1>
        <img src={logo} alt="" width="22" height="22" />
        <span>{t("app.name")}</span>
      </h1>
      <p class="tagline">{t("app.tagline")}</p>
      <LessonMenu />
      <Menu label={[t("menu.examples"), <Icon name="down" />]}>
        {(close) =>
          examples.map((id) => (
            <MenuItem
              key={id}
              title={t(`example.${id}`)}
              detail={t(`example.${id}.detail`)}
              onClick={() => openExample(id)}
              close={close}
            />
          ))
        }
      </Menu>
      <Menu label={[t("menu.file"), <Icon name="down" />]}>
        {(close) => (
          <>
            <MenuItem title={t("action.new")} onClick={() => openExample("blank")} close={close} />
            <MenuItem title={t("action.openFile")} onClick={() => pickFile(asScenario)} close={close} />
            <MenuItem title={t("action.saveFile")} onClick={saveFile} close={close} />
            <hr />
            <MenuItem
              title={t("caption.menu")}
              disabled={Boolean(scenario.value.lesson)}
              onClick={() => onDialog("caption")}
              close={close}
            />
            <MenuItem title={t("embed.menu")} onClick={() => onDialog("embed")} close={close} />
            <Drafts close={close} />
          </>
        )}
      </Menu>
      <LanguageSwitch />
      <button
        type="button"
        class="quiet"
        aria-label={t("action.theme")}
        title={t("action.theme")}
        onClick={switchTheme}
      >
        <Icon name="theme" />
      </button>
      <button type="button" class="primary" onClick={copyLink}>
        <Icon name="link" />
        <span>{t("action.copyLink")}</span>
      </button>
    </header>
  );
}

function Drafts({ close }: { close: () => void }): JSX.Element {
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
