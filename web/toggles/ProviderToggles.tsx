import type { JSX } from "preact";
import { PROVIDERS } from "../columns/columns.ts";
import type { Profile } from "../core/types.ts";
import { profileOf } from "../export/choice.ts";
import { parts, t } from "../language/catalogue.ts";
import { Toggle } from "./Toggle.tsx";

/** Whose copy of the schema a column judges with. */
export function ProviderToggles({
  profile,
  onChange,
}: {
  profile: Profile;
  onChange: (profile: Profile) => void;
}): JSX.Element {
  return (
    <Toggle
      label={t("provider.label")}
      options={PROVIDERS.map((value) => ({
        value,
        name: t(`target.${value}`),
        help: parts("provider.help"),
      }))}
      value={profile.provider}
      onChange={(provider) => onChange(profileOf(provider))}
    />
  );
}
