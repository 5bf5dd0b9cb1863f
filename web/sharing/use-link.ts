import { useEffect, useState } from "preact/hooks";
import { scenario } from "../scenario/scenario.ts";
import { linkTo } from "./sharing.ts";

/** A link to the scenario on show. Undefined until the first is made, and null where it would be too long. */
export function useLink(): string | null | undefined {
  const [link, setLink] = useState<string | null>();
  const shown = scenario.value;
  useEffect(() => {
    void linkTo(shown).then((made) => shown === scenario.peek() && setLink(made ?? null));
  }, [shown]);
  return link;
}
