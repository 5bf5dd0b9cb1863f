import type { JSX } from "preact";
import type { Profile } from "../core/types.ts";
import { PROVIDERS } from "../state/columns.ts";
import { profileOf } from "../state/exporting.ts";
import { parts, t } from "../text/catalogue.ts";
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
