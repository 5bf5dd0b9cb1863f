import type { JSX } from "preact";
import { DraftList } from "../documents/DraftList.tsx";
import { openExample } from "../documents/documents.ts";
import { EXAMPLES, type ExampleId } from "../documents/examples.ts";
import { asScenario, pickFile } from "../documents/files.ts";
import { t } from "../language/catalogue.ts";
import { LessonMenu } from "../lessons/LessonMenu.tsx";
import { scenario } from "../scenario/scenario.ts";
import { Icon } from "../shared/Icon.tsx";
import logo from "../shared/icon.svg";
import { Menu, MenuItem } from "../shared/Menu.tsx";
import { copyLink, saveFile } from "../sharing/sharing.ts";
import { LanguageSwitch } from "./LanguageSwitch.tsx";
import { switchTheme } from "./theme.ts";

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
            <DraftList close={close} />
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
