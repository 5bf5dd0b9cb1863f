import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { t } from "../language/catalogue.ts";

/** Long lists are shown this many at a time. */
const PAGE = 100;

export function FindingList<Item>({
  all,
  children,
}: {
  all: Item[];
  children: (item: Item) => JSX.Element;
}): JSX.Element {
  const [limit, setLimit] = useState(PAGE);
  return (
    <ul class="findings">
      {all.slice(0, limit).map(children)}
      {all.length > limit && (
        <li>
          <button type="button" class="link" onClick={() => setLimit(limit + PAGE)}>
            {t("note.more", { count: all.length - limit })}
          </button>
        </li>
      )}
    </ul>
  );
}
