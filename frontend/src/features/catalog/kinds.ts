import type { Algorithm, Catalog, Kind } from "@/api/types";
import { naturally, unique } from "@/lib/lists";

type Named = Pick<Algorithm, "slug" | "name"> & { kind: string | null };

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

/** For a select, grouped by kind. */
export function algorithmChoices(catalog: Catalog | undefined, algorithms: Named[]) {
  return kindsOf(catalog, algorithms).map((kind) => ({
    group: kind.title,
    items: algorithms
      .filter((algorithm) => algorithm.kind === kind.name)
      .map(({ slug, name }) => ({ value: slug, label: name }))
      .sort((a, b) => naturally(a.label, b.label)),
  }));
}

/** Of a gate's name for a benchmark, such as `aes-128/portable/uno`. */
export function boardOf(benchmark: string): string | undefined {
  return benchmark.split("/").at(-1);
}
