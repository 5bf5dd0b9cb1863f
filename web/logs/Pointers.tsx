import type { JSX } from "preact";
import { t } from "../language/catalogue.ts";
import { scenario, updateReading } from "../scenario/scenario.ts";

const EXAMPLES = { nameAt: "/call/tool", argumentsAt: "/call/input" } as const;

/** Where a log of an unknown shape has its calls. */
export function Pointers(): JSX.Element {
  const { reading = {} } = scenario.value;
  const isValid = (pointer: string | null | undefined): boolean => !pointer || pointer.startsWith("/");
  return (
    <fieldset>
      <legend>{t("reading.pointers")}</legend>
      {(["nameAt", "argumentsAt"] as const).map((field) => (
        <label class="field" key={field}>
          {t(`reading.${field}`)}
          <input
            class="code"
            spellcheck={false}
            placeholder={EXAMPLES[field]}
            aria-invalid={!isValid(reading[field])}
            value={reading[field] ?? ""}
            onInput={(event) => updateReading({ [field]: event.currentTarget.value || undefined })}
          />
        </label>
      ))}
      {![reading.nameAt, reading.argumentsAt].every(isValid) && <p role="alert">{t("reading.badPointer")}</p>}
    </fieldset>
  );
}
