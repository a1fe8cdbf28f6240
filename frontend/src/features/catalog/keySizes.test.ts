import { expect, test } from "vitest";

import type { Algorithm, Cell } from "@/api/types";

import { nameWithStatus, openingSize } from "./keySizes";

const STATUSES = { 512: "broken", 768: "broken", 1024: "legacy", 2048: "sound", 3072: "sound" };
const RSA = {
  name: "RSA",
  security: { status: "sound" },
  key_sizes: Object.entries(STATUSES).map(([bits, status]) => ({
    key_bits: Number(bits),
    security: { status },
  })),
} as Algorithm;

test("a page opens on a sound size that has results, and never on a broken one", () => {
  const opening = (...measured: number[]) =>
    openingSize(
      RSA,
      measured.map((key_bits) => ({ key_bits }) as Cell),
    )?.key_bits;
  expect([opening(), opening(512), opening(512, 1024), opening(512, 1024, 3072)]).toEqual([
    2048, 2048, 1024, 3072,
  ]);
});

test("a name says which sizes are not sound", () => {
  expect(nameWithStatus(RSA)).toBe("RSA (512, 768 broken; 1024 legacy)");
});
