import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type { ObjectNode, Standing } from "../core/types.ts";
import { revealInSchema } from "../editor/reveal.ts";
import { t } from "../language/catalogue.ts";
import { scenario, setOverride } from "../scenario/scenario.ts";
import { Icon, type IconName } from "../shared/Icon.tsx";
import { useVirtualRows } from "../shared/virtual-rows.ts";
import { audit } from "./audit.ts";

const ROW_HEIGHT = 30;

const ICONS: Record<Standing, IconName> = {
  closed: "lock",
  open: "warning",
  extensionZone: "plus",
  freeForm: "brackets",
  unknown: "question",
};

/** The schema's objects as a tree, each with a switch for whether closing applies to it. */
export function Outline({ nodes }: { nodes: ObjectNode[] }): JSX.Element {
  const scroller = useRef<HTMLDivElement>(null);
  const { positions } = useVirtualRows(scroller, nodes.length, ROW_HEIGHT, 0);
  const first = positions[0] ?? 0;
  return (
    <section class="panel outline" aria-label={t("outline.title")}>
      <h2>
        {t("outline.title")}
        <span title={t("outline.switch.help")}>{t("outline.switch")}</span>
      </h2>
      <div ref={scroller}>
        <ul
          style={{
            "--row": `${ROW_HEIGHT}px`,
            height: `${nodes.length * ROW_HEIGHT}px`,
            paddingTop: `${first * ROW_HEIGHT}px`,
          }}
        >
          {nodes.slice(first, first + positions.length).map((node) => (
            <OutlineRow node={node} />
          ))}
        </ul>
      </div>
      <p class="aside">{t("outline.switch.help")}</p>
    </section>
  );
}

function OutlineRow({ node }: { node: ObjectNode }): JSX.Element {
  const { depth, origin, standing, repeats, place, address } = node;
  // The audit follows a switch only after a pause, and the next press must not wait for it.
  const chosen = scenario.value.overrides[address];
  const force = chosen === audit.value?.scenario.overrides[address] ? node.force : chosen;
  const name = node.name || t("outline.top");
  const closesByDefault = standing === "closed" || standing === "open";
  const closes = force ? force === "closed" : closesByDefault;
  const toggle = (): void =>
    setOverride(address, closes !== closesByDefault ? undefined : closes ? "open" : "closed");
  return (
    <li style={{ "--depth": Math.min(depth, 8) }}>
      <button type="button" class="link" title={address} onClick={() => revealInSchema(place, true)}>
        <code>{name}</code>
        <small>{repeats ? t("outline.repeats", { origin: origin ?? "" }) : origin}</small>
      </button>
      <span class={`standing standing-${standing}`} title={t(`standing.${standing}.help`)}>
        <Icon name={ICONS[standing]} />
        {t(`standing.${standing}`)}
      </span>
      <input
        type="checkbox"
        role="switch"
        aria-label={t("outline.switch.label", { name })}
        aria-checked={closes}
        checked={closes}
        disabled={standing === "unknown"}
        onChange={toggle}
      />
    </li>
  );
}
