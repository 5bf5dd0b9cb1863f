// How each text was read, with the ways to overrule it.

import type { ComponentChildren, JSX } from "preact";
import type { HowRead, Notation } from "../core/types.ts";
import { counted, t } from "../language/catalogue.ts";
import { Pointers } from "../logs/Pointers.tsx";
import { completeResults, results } from "../results/results.ts";
import { scenario, update, updateReading } from "../scenario/scenario.ts";
import { Icon } from "../shared/Icon.tsx";
import { Menu } from "../shared/Menu.tsx";

type Text = "schema" | "payloads";

const NOTATIONS: Record<Text, Notation[]> = {
  schema: ["json", "jsonc", "yaml", "python"],
  payloads: ["json", "yaml", "python"],
};

function describe({ notation, fenced, wrapper }: HowRead): string {
  const name = t(`notation.${notation}`);
  const read = fenced ? t("reading.fenced", { read: name }) : name;
  return t("reading.label", { read: wrapper ? t(`wrapper.${wrapper}`, { read }) : read });
}

/** Says how a text was read. It is hidden for plain JSON. */
export function ReadingBar({ text }: { text: Text }): JSX.Element | null {
  const how = results.value?.summary[`${text}Read`];
  if (!how) return null;
  const { read, reading } = scenario.value;
  const isPlain = how.notation === "json" && !how.fenced && !how.wrapper && !how.offer;
  const isOverruled = read !== "auto" || reading?.[text] || (text === "payloads" && reading?.keepResponses);
  if (isPlain && !isOverruled) return null;
  const offer = completeResults.value ? how.offer : null;
  return (
    <div class="reading-bar">
      <Menu label={[describe(how), <Icon name="down" />]}>{() => <Settings text={text} />}</Menu>
      {offer && (
        <button type="button" class="link" onClick={() => updateReading({ [text]: offer })}>
          {t("reading.offer", { read: t(`notation.${offer}`) })}
        </button>
      )}
      {how.unreadLines > 0 && <span class="unread">{counted("reading.unreadLines", how.unreadLines)}</span>}
      {text === "schema" && <ToolPicker />}
    </div>
  );
}

interface MoreProps {
  text: Text;
  children?: (close: () => void) => ComponentChildren;
}

/** The settings of an editor that are seldom needed. */
export function MoreMenu({ text, children }: MoreProps): JSX.Element {
  return (
    <Menu label={<Icon name="more" />} name={t(`more.${text}`)}>
      {(close) => [children?.(close), <Settings text={text} />]}
    </Menu>
  );
}

function Settings({ text }: { text: Text }): JSX.Element {
  const { read, reading = {} } = scenario.value;
  return (
    <>
      <fieldset disabled={read === "plain"}>
        {text === "payloads" && (
          <>
            <Choice
              legend={t("reading.kind")}
              options={[
                [undefined, t("reading.detect")],
                ["payloads", t("reading.kind.payloads")],
                ["log", t("reading.kind.log")],
              ]}
              value={reading.keepResponses ? "payloads" : reading.log ? "log" : undefined}
              onChange={(kind) => updateReading({ keepResponses: kind === "payloads", log: kind === "log" })}
            />
            {!reading.keepResponses && <Pointers />}
          </>
        )}
        <Choice<Notation | undefined>
          legend={t("reading.notation")}
          options={[
            [undefined, t("reading.detect")],
            ...NOTATIONS[text].map((name): [Notation, string] => [name, t(`notation.${name}`)]),
          ]}
          value={reading[text] ?? undefined}
          onChange={(notation) => updateReading({ [text]: notation })}
        />
        <Choice
          legend={t("reading.yaml")}
          options={[
            ["1.2", t("reading.yaml.1.2")],
            ["1.1", t("reading.yaml.1.1")],
          ]}
          value={reading.yaml ?? "1.2"}
          onChange={(yaml) => updateReading({ yaml })}
        />
        {text === "payloads" && (
          <Choice
            legend={t("reading.split")}
            options={[
              [undefined, t("reading.split.auto")],
              [true, t("reading.split.true")],
              [false, t("reading.split.false")],
            ]}
            value={reading.split ?? undefined}
            onChange={(split) => updateReading({ split })}
          />
        )}
      </fieldset>
      <label class="switch">
        <input
          type="checkbox"
          checked={read === "plain"}
          onChange={() => update({ read: read === "plain" ? "auto" : "plain" })}
        />
        {t("reading.plain")}
      </label>
    </>
  );
}

interface ChoiceProps<Value> {
  legend: string;
  options: [Value, string][];
  value: Value;
  onChange: (value: Value) => void;
}

function Choice<const Value>({ legend, options, value, onChange }: ChoiceProps<Value>): JSX.Element {
  return (
    <fieldset>
      <legend>{legend}</legend>
      {options.map(([option, name]) => (
        <label class="switch" key={name}>
          <input type="radio" name={legend} checked={option === value} onChange={() => onChange(option)} />
          {name}
        </label>
      ))}
    </fieldset>
  );
}

export function ToolPicker(): JSX.Element | null {
  const { tools = [], tool } = results.value?.summary ?? {};
  if (tools.length < 2) return null;
  return (
    <select
      aria-label={t("reading.tool")}
      title={t("reading.tool")}
      value={tool ?? undefined}
      onChange={(event) => update({ tool: event.currentTarget.value })}
    >
      {tools.map((name) => (
        <option value={name}>{name}</option>
      ))}
    </select>
  );
}
