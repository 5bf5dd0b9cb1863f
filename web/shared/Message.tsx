import type { JSX } from "preact";
import type { Part } from "../language/catalogue.ts";

export function Message({ parts }: { parts: Part[] }): JSX.Element {
  return <span>{parts.map(({ text, code }) => (code ? <code>{text}</code> : text))}</span>;
}
