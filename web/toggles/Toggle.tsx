import type { JSX } from "preact";
import { type Part, plain } from "../language/catalogue.ts";
import { Message } from "../shared/Message.tsx";

interface Props<Value> {
  label: string;
  options: { value: Value; name: string; help: Part[] }[];
  value: Value | undefined;
  onChange: (value: Value) => void;
}

/** One choice among a few, with a line that explains the present one. */
export function Toggle<Value extends string>({ label, options, value, onChange }: Props<Value>): JSX.Element {
  return (
    <fieldset class="toggle">
      <legend>{label}</legend>
      <div class="segments">
        {options.map((option) => (
          <label key={option.value} title={plain(option.help)}>
            <input
              type="radio"
              name={label}
              value={option.value}
              checked={option.value === value}
              onChange={() => onChange(option.value)}
            />
            {option.name}
          </label>
        ))}
      </div>
      <p>
        <Message parts={options.find((option) => option.value === value)?.help ?? []} />
      </p>
    </fieldset>
  );
}
