import type { Catalog, Source } from "@/api/types";
import { kindOf } from "@/features/catalog/kinds";
import { plural } from "@/lib/format";

const INTERFACES: Partial<Record<string, string>> = {
  cipherbed: "Cipherbed",
  estream: "eSTREAM",
  supercop: "SUPERCOP",
  felics: "FELICS",
  nacl: "NaCl",
  psa: "PSA",
  manifest: "Adapted",
};

export function described(source: Source, catalog: Catalog | undefined): string {
  const what = `${INTERFACES[source.interface] ?? source.interface} ${kindOf(catalog, source)?.noun ?? source.kind}`;
  const several =
    source.implementations.length > 1 && plural(source.implementations.length, "implementation");
  return [what, several, plural(source.files, "file")].filter(Boolean).join(", ");
}
