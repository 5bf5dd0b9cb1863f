import type { JSX } from "preact";
import { parts, t } from "../language/catalogue.ts";
import { scenario, setResource, shownResource } from "../scenario/scenario.ts";
import { Icon } from "../shared/Icon.tsx";
import { notify } from "../shared/notices.ts";

/** Shows the referenced schema of this URI, adding an empty one if there is none. */
export function addResource(uri: string): void {
  const { resources } = scenario.peek();
  setResource(uri, Object.hasOwn(resources, uri) ? resources[uri] : "");
}

function removeResource(uri: string): void {
  const text = scenario.peek().resources[uri];
  setResource(uri, undefined);
  if (!text) return;
  notify({
    tone: "info",
    message: parts("resource.removed", { uri }),
    action: { label: t("action.undo"), run: () => setResource(uri, text) },
  });
}

/** The schema and the schemas it refers to, one at a time. */
export function ResourceTabs(): JSX.Element {
  const uris = Object.keys(scenario.value.resources);
  const shown = shownResource.value;
  const show = (uri: string | null) => (): void => {
    shownResource.value = uri;
  };
  return (
    <div class="tabs">
      <button type="button" class="tab" aria-pressed={shown === null} onClick={show(null)}>
        {t("editor.schema")}
      </button>
      {uris.map((uri) => (
        <button
          type="button"
          class="tab"
          key={uri}
          title={uri}
          aria-pressed={shown === uri}
          onClick={show(uri)}
        >
          {uri.split("/").findLast(Boolean)}
        </button>
      ))}
      {shown !== null && (
        <button
          type="button"
          class="quiet"
          aria-label={t("resource.remove", { uri: shown })}
          onClick={() => removeResource(shown)}
        >
          <Icon name="cross" />
        </button>
      )}
    </div>
  );
}

export function ResourceForm({ close }: { close: () => void }): JSX.Element {
  const submit = (event: Event & { currentTarget: HTMLFormElement }): void => {
    event.preventDefault();
    addResource(String(new FormData(event.currentTarget).get("uri")).trim());
    close();
  };
  return (
    <details>
      <summary>{t("resource.addAny")}</summary>
      <form onSubmit={submit}>
        <label>
          {t("resource.uri")}
          <input
            name="uri"
            required
            pattern=".*\S.*"
            placeholder="https://example.com/address.json"
            spellcheck={false}
          />
        </label>
        <p>{t("resource.explanation")}</p>
        <button type="submit" class="primary">
          {t("action.add")}
        </button>
      </form>
    </details>
  );
}
