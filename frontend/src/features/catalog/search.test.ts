import { expect, test } from "vitest";

import type { Algorithm } from "@/api/types";
import { algorithm, CATALOG } from "@/testing/examples";

import { algorithmChoices } from "./kinds";
import { filterAlgorithms, searchAlgorithms } from "./search";

const ALGORITHMS: Algorithm[] = [
  algorithm("aes", { key_bits: [128, 256], aliases: ["rijndael"], standard: "FIPS 197", featured: true }),
  algorithm("speck64", { key_bits: [96, 128], designers: ["Ray Beaulieu"] }),
  algorithm("hmac-sha-1", { key_bits: [256] }),
  algorithm("hmac-sha-256", { key_bits: [256] }),
  algorithm("aes-cbc", { kind: "mode", key_bits: [128, 256] }),
  algorithm("sha-256", { kind: "mode", key_bits: [] }),
];

function offered(search: string): string[] {
  return filterAlgorithms({ options: algorithmChoices(CATALOG, ALGORITHMS), search, limit: Infinity })
    .flatMap((item) => ("group" in item ? item.items : [item]))
    .map(({ value }) => value);
}

const listed = (typed: string) => searchAlgorithms(ALGORITHMS, typed).map(({ slug }) => slug);

test.each([
  ["aes-128", ["aes", "aes-cbc"]],
  [" AES 128 ", ["aes", "aes-cbc"]],
  ["AES\u2011128", ["aes", "aes-cbc"]],
  ["aes-12", ["aes", "aes-cbc"]],
  ["aes-256-cbc", ["aes-cbc"]],
  ["AES_CBC/128", ["aes-cbc"]],
  ["sha256", ["sha-256", "hmac-sha-256"]],
  ["Speck 64/128", ["speck64"]],
  ["Rijndael", ["aes"]],
  ["aes-512", []],
  ["(.*", []],
])("%j finds %j, the best first", (typed, slugs) => {
  expect(offered(typed)).toEqual(slugs);
  expect(listed(typed)).toEqual(slugs);
});

test("with no text, a select offers all and the list has the featured ones", () => {
  expect(offered(" ")).toHaveLength(ALGORITHMS.length);
  expect(listed(" ")).toEqual(["aes"]);
});

test("the list also finds standards and designers", () => {
  expect([listed("fips-197"), listed("beaulieu")]).toEqual([["aes"], ["speck64"]]);
});

test("a plain option is found by its value or its label", () => {
  const options = [{ value: "my-toy", label: "Toy (broken)" }];
  const found = (search: string) => filterAlgorithms({ options, search, limit: Infinity }).length;
  expect(["My Toy", "broken", "aes"].map(found)).toEqual([1, 1, 0]);
});
