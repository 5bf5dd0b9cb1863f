import type { JSX } from "preact";
import { parts } from "../language/catalogue.ts";
import { LANGUAGES, language, setLanguage } from "../language/language.ts";
import { notify } from "../shared/notices.ts";

/** Names the other language in that language, for a reader who cannot read this one. */
export function LanguageSwitch(): JSX.Element {
  const other = language.value === "en" ? "zh" : "en";
  const choose = (): Promise<void> =>
    setLanguage(other).catch(() => notify({ tone: "error", message: parts("language.failed") }));
  return (
    <button type="button" class="quiet language" lang={LANGUAGES[other].tag} onClick={choose}>
      {LANGUAGES[other].name}
    </button>
  );
}
