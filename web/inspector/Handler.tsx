// What follows a verdict: the call to the handler, or the message that asks the model to try again.

import type { JSX } from "preact";
import type { Call, Cell } from "../core/types.ts";
import { parts, t } from "../language/catalogue.ts";
import { callTone, retryMessage } from "../results/findings.ts";
import { results } from "../results/results.ts";
import { scenario, update } from "../scenario/scenario.ts";
import { Icon } from "../shared/Icon.tsx";
import { Menu } from "../shared/Menu.tsx";
import { Message } from "../shared/Message.tsx";
import { notify } from "../shared/notices.ts";

export function CallItem({ call }: { call: Call }): JSX.Element {
  return (
    <li class={`call tone-${callTone(call)}`}>
      <Icon name="call" />
      <Message parts={parts(`call.${call.kind}`, call)} />
    </li>
  );
}

export function HandlerMenu(): JSX.Element {
  const isValid = results.value?.summary.handlerIsValid ?? true;
  return (
    <Menu label={[!isValid && <Icon name="warning" />, t("handler.edit"), <Icon name="down" />]}>
      {() => <HandlerForm isValid={isValid} />}
    </Menu>
  );
}

function HandlerForm({ isValid }: { isValid: boolean }): JSX.Element {
  const { handler } = scenario.value;
  const hasTools = (results.value?.summary.tools.length ?? 0) > 1;
  return (
    <form>
      <label>
        {t(hasTools ? "handler.labelOfEach" : "handler.label")}
        <textarea
          class="code"
          rows={4}
          spellcheck={false}
          aria-invalid={!isValid}
          value={handler ?? results.value?.inspection?.handler}
          onInput={(event) => update({ handler: event.currentTarget.value })}
        />
      </label>
      <p>{t(isValid ? "handler.help" : "handler.invalid")}</p>
      <button
        type="button"
        disabled={typeof handler !== "string"}
        onClick={() => update({ handler: undefined })}
      >
        {t("handler.reset")}
      </button>
    </form>
  );
}

export function RetryItem({ cell }: { cell: Cell }): JSX.Element {
  const text = retryMessage(cell);
  const copy = (): Promise<void> =>
    navigator.clipboard.writeText(text).then(() => notify({ tone: "info", message: parts("notice.copied") }));
  return (
    <li>
      <details class="retry">
        <summary>{t("retry.title")}</summary>
        <pre>{text}</pre>
        {navigator.clipboard && (
          <button type="button" onClick={copy}>
            {t("retry.copy")}
          </button>
        )}
      </details>
    </li>
  );
}
