import { expect, test } from "vitest";

import type { Board } from "@/api/types";
import { CATALOG } from "@/testing/examples";

import { applicable, choicesFor, type Draft, EMPTY_DRAFT, mistakesIn, requestOf } from "./draft";

const UNITS = [{ lab: "cellar", name: "left", type: "pxa255" } as Board];

function request(own: Partial<Draft>) {
  const draft = { ...EMPTY_DRAFT, algorithms: ["aes-cbc"], boards: ["uno"], ...own };
  const choices = choicesFor(draft, CATALOG);
  return requestOf(applicable(draft, choices), choices, UNITS);
}

test("options keep their types, and lengths are read as people list them", () => {
  expect(request({ options: { unroll: ["2", "all"] }, lengths: "0, 16;128  16", seed: "0" })).toMatchObject({
    options: { unroll: [2, "all"] },
    bytes: [0, 16, 128],
    samples: null,
    seed: 0,
  });
});

test("what no longer applies is not sent", () => {
  const sent = request({
    algorithms: ["hight"],
    keyBits: ["128", "256"],
    ivBits: ["128"],
    implementations: ["fast"],
    options: { unroll: ["2"] },
    lengths: "x",
  });
  expect(sent).toMatchObject({ key_bits: [128], iv_bits: [], implementations: [], bytes: [] });
  expect(sent?.options).toEqual({});
});

test("a named board decides the board type", () => {
  expect(request({ where: "cellar/left" })).toMatchObject({
    boards: ["pxa255"],
    lab: "cellar",
    unit: "left",
    basis: null,
  });
  expect(request({ where: "real" })).toMatchObject({ boards: ["uno"], unit: null, basis: "real" });
});

test.each([
  { boards: [] },
  { algorithms: [] },
  { where: "cellar/retired" },
  { lengths: "1k" },
  { lengths: "1,024" },
  { samples: "2.5" },
  { seed: "9007199254740993" },
])("there is no request for %j", (own) => {
  expect(request(own)).toBeNull();
});

test("a mistake is quoted", () => {
  expect(mistakesIn({ ...EMPTY_DRAFT, lengths: "16 -4" }).lengths).toBe("“-4” is not a whole number");
});
