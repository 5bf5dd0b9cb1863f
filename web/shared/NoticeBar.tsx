import type { JSX } from "preact";
import { t } from "../language/catalogue.ts";
import { Icon } from "./Icon.tsx";
import { Message } from "./Message.tsx";
import { dismiss, notice } from "./notices.ts";

export function NoticeBar(): JSX.Element {
  const shown = notice.value;
  return (
    <div class="notices" aria-live="polite">
      {shown && (
        <div class={`notice ${shown.tone}`} role={shown.tone === "error" ? "alert" : "status"}>
          <Icon name={shown.tone === "error" ? "warning" : "check"} />
          <Message parts={shown.message} />
          {shown.copyable && (
            <input
              readOnly
              aria-label={t("notice.link")}
              value={shown.copyable}
              onFocus={(event) => event.currentTarget.select()}
            />
          )}
          {shown.action && (
            <button type="button" onClick={shown.action.run}>
              {shown.action.label}
            </button>
          )}
          <button type="button" class="quiet" aria-label={t("action.dismiss")} onClick={dismiss}>
            <Icon name="cross" />
          </button>
        </div>
      )}
    </div>
  );
}
