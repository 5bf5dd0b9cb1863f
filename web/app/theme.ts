// Light or dark: the system's choice until the user makes one.

const KEY = "ajar.theme";
const { dataset } = document.documentElement;

try {
  dataset.theme = localStorage.getItem(KEY) ?? "";
} catch {
  // The browser denies storage, so there is no choice to restore.
}

export function switchTheme(): void {
  const isDark = dataset.theme
    ? dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
  localStorage.setItem(KEY, dataset.theme);
}
