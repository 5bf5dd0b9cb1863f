import type { JSX } from "preact";
import { t } from "../language/catalogue.ts";
import { language } from "../language/language.ts";
import { completeResults } from "../results/results.ts";
import { linkTo } from "../sharing/sharing.ts";
import { ExportPanel, type Output } from "./ExportPanel.tsx";
import { csv, markdown } from "./report.ts";
import { useAnswer } from "./use-answer.ts";

/** The most rows in Markdown, which is for reading, and in the preview of a CSV file. */
const SHOWN = 200;

export function ReportExport({ format }: { format: "markdown" | "csv" }): JSX.Element {
  const results = completeResults.value;
  const answer = useAnswer(async (): Promise<Output | null> => {
    if (!results?.summary.draft) return null;
    if (format === "csv")
      return { text: await csv(results, SHOWN), fileName: "table.csv", whole: () => csv(results, Infinity) };
    const { scenario } = results;
    const link = await linkTo({ ...scenario, view: { ...scenario.view, tab: undefined, export: undefined } });
    return { text: await markdown(results, SHOWN, link), fileName: "table.md" };
  }, [results, language.value]);
  return (
    <ExportPanel answer={{ ...answer, stale: answer.stale || !results }} output={(output) => output}>
      {() => (
        <section>
          <p>{t(`export.${format}`)}</p>
          {format === "csv" && (results?.count ?? 0) > SHOWN && (
            <p>{t("export.csv.preview", { count: SHOWN })}</p>
          )}
        </section>
      )}
    </ExportPanel>
  );
}
