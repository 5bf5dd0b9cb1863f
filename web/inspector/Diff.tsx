import type { JSX } from "preact";
import type { DiffLine } from "../core/types.ts";
import { t } from "../language/catalogue.ts";
import { Icon, TONE_ICONS } from "../shared/Icon.tsx";

/** The payload as it was sent, beside what the handler receives. */
export function Diff({ lines }: { lines: DiffLine[] }): JSX.Element {
  const delivered = lines.some((line) => line.received !== null);
  return (
    <div class="diff">
      <table>
        <thead>
          <tr>
            <th scope="col">{t("diff.sent")}</th>
            <th scope="col">{t("diff.received")}</th>
          </tr>
        </thead>
        <tbody>
          {lines.map((line, index) => (
            <tr>
              <Side line={line} text={line.sent} />
              {delivered && <Side line={line} text={line.received} />}
              {!delivered && index === 0 && (
                <td class="aside" rowSpan={lines.length}>
                  {t("diff.nothing")}
                </td>
              )}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Side({ line: { mark, depth }, text }: { line: DiffLine; text: string | null }): JSX.Element {
  if (text === null) return <td />;
  return (
    <td class={mark ? `tone-${mark}` : undefined}>
      {mark && <Icon name={TONE_ICONS[mark]} />}
      <code style={{ "--depth": Math.min(depth, 12) }}>{text}</code>
    </td>
  );
}
