import { expect, test } from "vitest";

import * as format from "./format";

test.each([
  [0, "0 s"],
  [4.2e-10, "0.42 ns"],
  [1.234e-7, "123 ns"],
  [1e-6, "1 µs"],
  [0.0009997, "1 ms"],
  [0.01234, "12.3 ms"],
  [1234, "1,230 s"],
])("%d seconds read %s", (value, text) => {
  expect(format.seconds(value)).toBe(text);
});

test("counts and small sizes stay exact", () => {
  expect(format.count(2 ** 32 + 1)).toBe("4,294,967,297");
  expect([999.4, 999.5].map(format.count)).toEqual(["999", "1,000"]);
  expect(format.bytes(32_256)).toBe("32,256 B");
  expect(format.bytes(2 ** 25)).toBe("32 MB");
  expect([0.5, 12.345, 1234.5].map(format.decimal)).toEqual(["0.5", "12.3", "1,235"]);
  expect([100, 999_999, 2e9].map(format.compact)).toEqual(["100", "1M", "2G"]);
  expect(format.hertz(7_372_800)).toBe("7.3728 MHz");
});

test("zero is a figure and null is none", () => {
  expect(format.optional(0, format.bytes)).toBe("0 B");
  expect(format.optional(null, format.bytes)).toBe(format.NO_FIGURE);
  expect(format.percent(1, 2 ** 25)).toBe("under 0.1%");
});

test("durations carry into minutes and hours", () => {
  const after = (time: string) => format.duration("2026-01-01T00:00:00Z", `2026-01-01T${time}Z`);
  expect(["00:00:02.5", "00:01:59.7", "02:05:00"].map(after)).toEqual(["2.5 s", "2 min 0 s", "2 h 5 min"]);
});

test("a workload names every part", () => {
  expect(format.workload({ q: 3, iv_bits: 64, bytes: 0 })).toBe("0 B, 64-bit IV, q=3");
  expect(format.workload({})).toBe("");
});

test("a reason does not repeat its outcome", () => {
  expect(format.reason("does-not-fit", "does not fit, by 2 bytes")).toBe("by 2 bytes");
  expect(format.reason("crashed", "it restarted, and crashed")).toBe("it restarted, and crashed");
});

test("code that was not assessed is never called free of leaks", () => {
  expect(format.leaks(null)).toBe("not assessed");
  expect(format.leaks([])).toBe("no leak found");
  expect(format.leaks(["address", "branch", "address"])).toBe("leaks through branches, addresses");
});

test("a message keeps the case of the name that it begins with", () => {
  const named = ["cb_wombat.c:3: error", "job_id: must be a whole number", "aes has no key of 100 bits."];
  expect(named.map(format.message)).toEqual(named);
  expect(format.message("the board stopped answering")).toBe("The board stopped answering");
});
