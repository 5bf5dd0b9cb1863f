// The English catalogue, one file to a topic. Its ids are those of every language.

import audit from "../../crate/locales/en/audit.json" with { type: "json" };
import code from "../../crate/locales/en/code.json" with { type: "json" };
import command from "../../crate/locales/en/command.json" with { type: "json" };
import delivery from "../../crate/locales/en/delivery.json" with { type: "json" };
import errors from "../../crate/locales/en/errors.json" with { type: "json" };
import exporting from "../../crate/locales/en/export.json" with { type: "json" };
import lessons from "../../crate/locales/en/lessons.json" with { type: "json" };
import logs from "../../crate/locales/en/logs.json" with { type: "json" };
import page from "../../crate/locales/en/page.json" with { type: "json" };
import reading from "../../crate/locales/en/reading.json" with { type: "json" };
import runtimes from "../../crate/locales/en/runtimes.json" with { type: "json" };

export const english = {
  ...audit,
  ...code,
  ...command,
  ...delivery,
  ...errors,
  ...exporting,
  ...lessons,
  ...logs,
  ...page,
  ...reading,
  ...runtimes,
};
