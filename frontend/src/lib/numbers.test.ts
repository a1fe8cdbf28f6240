import { expect, test } from "vitest";

import { mistakeInList } from "./numbers";

test.each(["1,500", "16,384", "65,536", "8,192", "64, 1,500", "64,1,500", "1 500", "1\u202f500"])(
  "%s may be one number or two",
  (text) => expect(mistakeInList(text, 65_536)).toMatch(/one number or two/),
);

test.each(["1,024", "1 024", "16,4,096"])("%s has a thousands separator", (text) =>
  expect(mistakeInList(text, 65_536)).toMatch(/with no separator/),
);

test.each(["", "1500", "1, 500", "1;500", "16,128", "64,256", "100,200", "16,64,100", "50 500", "16,1500"])(
  "%s is clear",
  (text) => expect(mistakeInList(text, 65_536)).toBeUndefined(),
);
