// The form's state as a query string, so that it survives a reload, Back and signing in, and can be shared.
import type { Catalog, Source } from "@/api/types";
import { keysOf, unique } from "@/lib/lists";
import type { Search } from "@/lib/search";

import { type Draft, EMPTY_DRAFT, withSource } from "./draft";

// Each field of the draft, with its name in the URL.
const LISTS = {
  algorithms: "algorithm",
  boards: "board",
  implementations: "implementation",
  compilers: "compiler",
  optimisations: "optimisation",
  keyBits: "key_bits",
  ivBits: "iv_bits",
  operations: "operation",
};
const TEXTS = {
  where: "on",
  lengths: "bytes",
  aadLengths: "aad_bytes",
  samples: "samples",
  seed: "seed",
  maxCycles: "max_cycles",
  name: "name",
};
const FLAGS = ["quick", "profile"] as const;
const AXES = { options: "option.", workloads: "workload." };

const split = (text = "") => unique(text.split(",").filter(Boolean));

export function searchOf(draft: Draft): Search {
  const search: Search = { source: draft.source?.id.toString() };
  // A source alone stands for the algorithm that it is named after.
  if (draft.source?.namesake && draft.algorithms.length === 0) search.as_new = "true";
  for (const field of keysOf(LISTS)) search[LISTS[field]] = draft[field].join();
  for (const field of keysOf(TEXTS))
    if (draft[field] !== EMPTY_DRAFT[field]) search[TEXTS[field]] = draft[field];
  for (const field of FLAGS) if (draft[field]) search[field] = "true";
  for (const field of keysOf(AXES)) {
    for (const [name, values] of Object.entries(draft[field])) search[AXES[field] + name] = values.join();
  }
  return search;
}

/** `source` is the one that the query names. */
export function draftOf(search: Search, source: Source | null, catalog: Catalog): Draft {
  const draft = { ...EMPTY_DRAFT, source };
  for (const field of keysOf(LISTS)) draft[field] = split(search[LISTS[field]]);
  for (const field of keysOf(TEXTS)) draft[field] = search[TEXTS[field]] ?? EMPTY_DRAFT[field];
  for (const field of FLAGS) draft[field] = search[field] === "true";
  for (const field of keysOf(AXES)) {
    const names = Object.keys(search).filter((name) => name.startsWith(AXES[field]));
    draft[field] = Object.fromEntries(
      names.map((name) => [name.slice(AXES[field].length), split(search[name])]),
    );
  }
  // An unknown board type has no checkbox, so nobody could remove it.
  draft.boards = draft.boards.filter((slug) => catalog.boards.some((board) => board.slug === slug));
  return source && draft.algorithms.length === 0 && !search.as_new
    ? { ...draft, ...withSource(source) }
    : draft;
}
