import type { Algorithm, Catalog, Kind } from "@/api/types";
import { naturally, unique } from "@/lib/lists";

import type { Searchable } from "./search";

type Named = Searchable & { kind: string | null };

export function kindOf(catalog: Catalog | undefined, { kind }: { kind: string }): Kind | undefined {
  return catalog?.kinds.find(({ name }) => name === kind);
}

/** Those that these algorithms have, in the catalogue's order. */
export function kindsOf(catalog: Catalog | undefined, algorithms: Named[]): Kind[] {
  return catalog?.kinds.filter(({ name }) => algorithms.some(({ kind }) => kind === name)) ?? [];
}

export function operationsOf(algorithms: Algorithm[]): string[] {
  return unique(
    algorithms.flatMap((algorithm) => algorithm.implementations.flatMap((one) => one.operations)),
  );
}

/** For a select, grouped by kind. To search it, use `filterAlgorithms`. */
export function algorithmChoices<One extends Named>(
  catalog: Catalog | undefined,
  algorithms: One[],
  labelOf = (one: One) => one.name,
) {
  return kindsOf(catalog, algorithms).map((kind) => ({
    group: kind.title,
    items: algorithms
      .filter((algorithm) => algorithm.kind === kind.name)
      .map((algorithm) => ({ value: algorithm.slug, label: labelOf(algorithm), algorithm }))
      .sort((a, b) => naturally(a.label, b.label)),
  }));
}

/** Of a gate's name for a benchmark, such as `aes-128/portable/uno`. */
export function boardOf(benchmark: string): string | undefined {
  return benchmark.split("/").at(-1);
}
