// The page's language: the browser's until the user chooses one.

import { batch, computed, signal } from "@preact/signals";

export type Language = "en" | "zh";

/** Messages by id. */
export type Messages = Record<string, string>;

interface Locale {
  /** The language's own name for itself, which its readers can recognise. */
  name: string;
  /** For `lang` attributes and `Intl`. */
  tag: string;
  load: () => Promise<Messages>;
}

export const LANGUAGES: Record<Language, Locale> = {
  // English is always there, so it has nothing to load.
  en: { name: "English", tag: "en", load: async () => ({}) },
  zh: { name: "中文", tag: "zh-CN", load: async () => (await import("./chinese.ts")).chinese },
};

const KEY = "ajar.language";

const shown = signal<Language>("en");
let wanted: Language = "en";

/** The language on show. It changes only once its messages are loaded. */
export const language = computed((): Language => shown.value);

/** The messages that replace the English ones. */
export const translations = signal<Messages>({});

/** Never fails: without its messages, the page starts in English. */
export async function startLanguage(): Promise<void> {
  const codes = [remembered(), ...navigator.languages.map((tag) => tag.split("-")[0])];
  const isKnown = (code?: string | null): code is Language => Object.hasOwn(LANGUAGES, code ?? "");
  await show(codes.find(isKnown) ?? "en").catch(() => show("en"));
}

/** Fails if the language's messages cannot be loaded. */
export async function setLanguage(next: Language): Promise<void> {
  await show(next);
  try {
    localStorage.setItem(KEY, wanted);
  } catch {
    // The browser denies storage, so the choice lasts as long as the page.
  }
}

function remembered(): string | null {
  try {
    return localStorage.getItem(KEY);
  } catch {
    return null;
  }
}

async function show(next: Language): Promise<void> {
  wanted = next;
  const messages = await LANGUAGES[next].load();
  if (wanted !== next) return;
  document.documentElement.lang = LANGUAGES[next].tag;
  batch(() => {
    shown.value = next;
    translations.value = messages;
  });
}
