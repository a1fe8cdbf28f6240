// Whole numbers and lists of them, as people type them.

export const listed = (text: string) => text.split(/[\s,;]+/).filter(Boolean);

export function notWhole(text: string): string | undefined {
  if (!/^\d+$/.test(text)) return `“${text}” is not a whole number`;
  return Number.isSafeInteger(Number(text)) ? undefined : `${text} is too large`;
}

const isPowerOfTwo = (value: number) => Number.isInteger(Math.log2(value));

/** Finds 1,500 or 1 500, which may be one number or two. For commas, the CLI has the same rule. */
function thousandsIn(text: string, separator: RegExp, largest: number): string | undefined {
  for (const [joined] of text.matchAll(new RegExp(`\\d+(?:${separator.source}\\d+)+`, "g"))) {
    const parts = joined.split(separator);
    const pairs = parts.slice(1).map((tail, at) => [parts[at] ?? "", tail] as const);
    // Whoever writes 16,64,100 uses commas for the list.
    const risingList = parts.length > 2 && pairs.every(([a, b]) => Number(a) < Number(b));
    for (const [head, tail] of pairs) {
      if (!/^[1-9]\d{0,2},\d{3}$/.test(`${head},${tail}`)) continue;
      if (tail.startsWith("0")) return `Write ${head}${tail} with no separator`;
      const usualSizes = Number(head) >= 8 && [head, tail].map(Number).every(isPowerOfTwo);
      if (Number(head + tail) <= largest && !usualSizes && !risingList)
        return `Is that one number or two? Write “${head}${tail}” for one, or “${head}, ${tail}” for two`;
    }
  }
  return undefined;
}

/** `largest` is the most that a user could mean by a number with a thousands separator. */
export function mistakeInList(text: string, largest: number): string | undefined {
  return (
    thousandsIn(text, /,/, largest) ??
    // Spaces are the usual way to write a list, so only a single digit before one is in doubt.
    thousandsIn(text, /\s/, Math.min(largest, 9999)) ??
    listed(text).map(notWhole).find(Boolean)
  );
}
