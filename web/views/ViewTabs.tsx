import type { JSX } from "preact";
import { audit } from "../audit/audit.ts";
import { isRequestRunning, proposeClosing } from "../changes/changes.ts";
import type { Tab } from "../core/types.ts";
import { counted, t } from "../language/catalogue.ts";
import { activeTab, results } from "../results/results.ts";
import { updateView } from "../scenario/scenario.ts";
import { Icon } from "../shared/Icon.tsx";

const TABS: Tab[] = ["table", "audit", "inventory", "export"];

/** The arrow keys move among the tabs, so that together they are one stop of the Tab key. */
function move(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
  const at = TABS.indexOf(activeTab.peek());
  const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % TABS.length, Home: 0, End: -1 }[event.key];
  if (to === undefined || event.altKey) return;
  event.preventDefault();
  updateView({ tab: TABS.at(to) });
  [...event.currentTarget.querySelectorAll("button")].at(to)?.focus();
}

/** The tabs that choose a view, and the button that closes the schema. */
export function ViewTabs(): JSX.Element {
  const findings = audit.value?.findings ?? [];
  const count = (severity: string): number =>
    findings.filter((finding) => finding.severity === severity).length;
  const [leaks, warnings] = [count("leak"), count("warning")];
  const { tools = [], tool } = results.value?.summary ?? {};
  const badge =
    leaks > 0 ? counted("audit.leaks", leaks) : warnings > 0 ? counted("audit.warnings", warnings) : "";
  return (
    <div class="views">
      <div role="tablist" aria-label={t("views.title")} onKeyDown={move}>
        {TABS.map((tab) => (
          <button
            type="button"
            role="tab"
            key={tab}
            id={`tab-${tab}`}
            aria-controls="view"
            tabIndex={tab === activeTab.value ? 0 : -1}
            aria-selected={tab === activeTab.value}
            onClick={() => updateView({ tab })}
          >
            {t(`views.${tab}`)}
            {tab === "audit" && badge && <span class="badge">{badge}</span>}
          </button>
        ))}
      </div>
      <button
        type="button"
        class="accent"
        aria-busy={isRequestRunning.value}
        disabled={leaks === 0}
        onClick={() => proposeClosing()}
      >
        <Icon name="lock" />
        <span>{tools.length > 1 ? t("action.closeTool", { tool }) : t("action.close")}</span>
      </button>
    </div>
  );
}
