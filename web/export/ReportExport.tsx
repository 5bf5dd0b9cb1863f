import type { JSX } from "preact";
import { language } from "../state/language.ts";
import { fresh } from "../state/results.ts";
import { linkTo } from "../state/sharing.ts";
import { t } from "../text/catalogue.ts";
import { useAnswer } from "./answer.ts";
import { csv, markdown } from "./report.ts";
import { type Output, Sheet } from "./Sheet.tsx";

/** The most rows in Markdown, which is for reading, and in the preview of a CSV file. */
const SHOWN = 200;

export function ReportExport({ format }: { format: "markdown" | "csv" }): JSX.Element {
  const results = fresh.value;
  const answer = useAnswer(async (): Promise<Output | null> => {
    if (!results?.summary.draft) return null;
    if (format === "csv")
      return { text: await csv(results, SHOWN), fileName: "table.csv", whole: () => csv(results, Infinity) };
    const { scenario } = results;
    const link = await linkTo({ ...scenario, view: { ...scenario.view, tab: undefined, export: undefined } });
    return { text: await markdown(results, SHOWN, link), fileName: "table.md" };
  }, [results, language.value]);
  return (
    <Sheet answer={{ ...answer, stale: answer.stale || !results }} output={(output) => output}>
      {() => (
        <section>
          <p>{t(`export.${format}`)}</p>
          {format === "csv" && (results?.count ?? 0) > SHOWN && (
            <p>{t("export.csv.preview", { count: SHOWN })}</p>
          )}
        </section>
      )}
    </Sheet>
  );
}
