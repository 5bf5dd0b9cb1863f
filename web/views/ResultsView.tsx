import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Inspector } from "../inspector/Inspector.tsx";
import { InventoryView } from "../inventory/InventoryView.tsx";
import { problemParts, t } from "../language/catalogue.ts";
import { AccountBar } from "../logs/AccountBar.tsx";
import { PinBar } from "../pins/Pins.tsx";
import { activeTab, completeResults, currentResults, results } from "../results/results.ts";
import { documentCount } from "../scenario/scenario.ts";
import { SchemaErrors } from "../schema/SchemaErrors.tsx";
import { Message } from "../shared/Message.tsx";
import { Table } from "../table/Table.tsx";

/** The active view of the results, or the reason why there are none. */
export function ResultsView(): JSX.Element {
  const shown = results.value;
  const stale = !currentResults.value;
  const body = (): JSX.Element => {
    if (!shown) return <div class="panel" />;
    const { schemaErrors, refusal, rows, account, payloadsRead } = shown.summary;
    const isLog = payloadsRead.wrapper === "log";
    const accountBar = account && <AccountBar account={account} isLog={isLog} />;
    if (shown.scenario.schema.trim() === "") return <p class="panel empty">{t("empty.schema")}</p>;
    if (schemaErrors.length > 0) return <SchemaErrors errors={schemaErrors} />;
    if (activeTab.value === "export") return <LazyExport />;
    if (refusal)
      return (
        <p class="panel empty">
          <Message parts={problemParts(refusal)} />
        </p>
      );
    if (rows === 0 && shown.done < 1) return <div class="panel" />;
    if (rows === 0)
      return (
        <>
          {accountBar}
          <p class="panel empty">{t(isLog ? "empty.noCalls" : "empty.payloads")}</p>
        </>
      );
    if (activeTab.value === "inventory") {
      return shown.inventory ? (
        <InventoryView inventory={shown.inventory} stale={stale} />
      ) : (
        <div class="panel" />
      );
    }
    return (
      <>
        {accountBar}
        {shown.done === 1 && <PinBar pins={shown.summary.pins} />}
        <Table key={documentCount.value} results={shown} stale={stale} />
        <Inspector results={shown} stale={stale} />
      </>
    );
  };
  return (
    <div class="results" data-stale={stale} aria-busy={!completeResults.value}>
      {body()}
    </div>
  );
}

/** Few visits need the Export view, so it is loaded when it is first shown. */
function LazyExport(): JSX.Element {
  const [loaded, setLoaded] = useState<typeof import("../export/ExportView.tsx") | "failed">();
  useEffect(() => void import("../export/ExportView.tsx").then(setLoaded, () => setLoaded("failed")), []);
  if (loaded === "failed") return <p class="panel empty">{t("status.failed")}</p>;
  return loaded ? <loaded.ExportView /> : <div class="panel" />;
}
