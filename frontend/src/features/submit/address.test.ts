import { expect, test } from "vitest";

import type { Source } from "@/api/types";
import { parseSearch, stringifySearch } from "@/lib/search";
import { CATALOG } from "@/testing/examples";

import { draftOf, searchOf } from "./address";
import { type Draft, EMPTY_DRAFT } from "./draft";

const SOURCE = { id: 7, namesake: "aes" } as Source;

const reloaded = (draft: Draft) =>
  draftOf(parseSearch(stringifySearch(searchOf(draft))), draft.source, CATALOG);

test("every field comes back as it was typed", () => {
  const draft: Draft = {
    algorithms: ["aes-cbc"],
    source: SOURCE,
    boards: ["uno", "host"],
    where: "cellar, left/a&b",
    implementations: ["fast"],
    compilers: ["gcc", "clang"],
    optimisations: ["s"],
    keyBits: ["128", "256"],
    ivBits: ["128"],
    operations: ["encrypt"],
    options: { unroll: ["2", "all"] },
    workloads: { q: ["160"] },
    quick: true,
    profile: true,
    lengths: "16, 1k ",
    aadLengths: "0 16",
    samples: "4",
    seed: "0",
    maxCycles: "1000",
    name: " 50% <b>größer</b> + #1&seed=2 %2C",
  };
  expect(reloaded(draft)).toEqual(draft);
});

test("an empty form has no query", () => {
  expect(stringifySearch(searchOf(EMPTY_DRAFT))).toBe("");
  expect(reloaded(EMPTY_DRAFT)).toEqual(EMPTY_DRAFT);
});

test("a source implements its namesake, unless it was chosen to be new", () => {
  expect(draftOf({ source: "7" }, SOURCE, CATALOG).algorithms).toEqual(["aes"]);
  expect(reloaded({ ...EMPTY_DRAFT, source: SOURCE }).algorithms).toEqual([]);
});

test("a board type that does not exist is dropped", () => {
  expect(draftOf({ board: "due,uno,,uno" }, null, CATALOG).boards).toEqual(["uno"]);
});
