// Made-up records for unit tests.
import type { Algorithm, BoardType, Catalog, Kind } from "@/api/types";

export function algorithm(slug: string, own: Partial<Algorithm>): Algorithm {
  const portable = { name: "portable", operations: ["encrypt"], options: [] };
  return {
    slug,
    name: slug.toUpperCase(),
    kind: "block",
    base: null,
    aliases: [] as string[],
    designers: [] as string[],
    key_sizes: [] as Algorithm["key_sizes"],
    key_bits: [128],
    iv_bits: [],
    workloads: [],
    implementations: [portable],
    ...own,
  } as Algorithm;
}

const unroll = { name: "unroll", description: "Rounds in each pass", values: [1, 2, "all"], default: 1 };

export const CATALOG: Catalog = {
  kinds: [
    { name: "block", title: "Block ciphers", takes_lengths: false },
    { name: "mode", title: "Modes", takes_lengths: true },
  ] as Kind[],
  algorithms: [
    algorithm("aes", { key_bits: [128, 192, 256] }),
    algorithm("hight", {}),
    algorithm("aes-cbc", {
      kind: "mode",
      base: "aes",
      iv_bits: [128],
      implementations: [
        {
          name: "fast",
          description: "",
          language: "c",
          exportable: true,
          leaks: [],
          boards: ["uno"],
          key_bits: [128],
          operations: ["encrypt", "packet"],
          options: [unroll],
        },
      ],
    }),
  ],
  boards: ["uno", "pxa255", "host"].map((slug) => ({ slug, name: slug }) as BoardType),
};
