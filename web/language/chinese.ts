// The Chinese catalogue, every topic in one module, which is loaded only for those who read it.

const topics = import.meta.glob<Record<string, string>>("../../crate/locales/zh/*.json", {
  eager: true,
  import: "default",
});

export const chinese: Record<string, string> = Object.assign({}, ...Object.values(topics));
