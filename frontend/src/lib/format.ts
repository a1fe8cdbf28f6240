import type { Leak, Measurement, Outcome, Workload } from "@/api/types";

type Units = readonly (readonly [size: number, suffix: string])[];

// The first use of Intl on a page takes some 30 ms, so none is made up front and small counts do without.
const threeDigits = (value: number) => value.toLocaleString("en", { maximumSignificantDigits: 3 });

export const NO_FIGURE = "–";

/** Rounds first, so that 999.7 µs becomes 1 ms. Units go from large to small. */
function scaled(value: number, units: Units): string {
  const rounded = Number(value.toPrecision(3));
  const [size, suffix] = units.find(([size]) => rounded >= size) ?? units.at(-1) ?? [1, ""];
  return threeDigits(rounded / size) + suffix;
}

export function count(value: number): string {
  const whole = Math.round(value);
  return whole < 1000 ? String(whole) : whole.toLocaleString("en");
}

/** Three digits, but never fewer than the whole part has. */
export function decimal(value: number): string {
  return value >= 100 ? count(value) : threeDigits(value);
}

export function compact(value: number): string {
  return scaled(value, [
    [1e9, "G"],
    [1e6, "M"],
    [1e3, "k"],
    [1, ""],
  ]);
}

export function seconds(value: number): string {
  return value === 0
    ? "0 s"
    : scaled(value, [
        [1, " s"],
        [1e-3, " ms"],
        [1e-6, " µs"],
        [1e-9, " ns"],
      ]);
}

export function hertz(value: number): string {
  return `${Number((value / 1e6).toFixed(4))} MHz`;
}

export function exactBytes(value: number): string {
  return `${count(value)} B`;
}

/** Exact below a megabyte: on these boards single bytes decide. */
export function bytes(value: number): string {
  return value >= 2 ** 20 ? `${decimal(value / 2 ** 20)} MB` : exactBytes(value);
}

export function percent(part: number, all: number): string {
  const share = (100 * part) / all;
  return share > 0 && share < 0.1 ? "under 0.1%" : `${share.toFixed(1)}%`;
}

export function plural(amount: number, noun: string): string {
  return `${count(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

export function optional<T>(value: T | null | undefined, format: (value: T) => string): string {
  return value === null || value === undefined ? NO_FIGURE : format(value);
}

export function dateTime(iso: string): string {
  return new Date(iso).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

export function duration(from: string, to: string): string {
  const elapsed = (Date.parse(to) - Date.parse(from)) / 1000;
  const rounded = Math.round(elapsed);
  if (rounded < 60) return `${elapsed.toFixed(1)} s`;
  const minutes = Math.floor(rounded / 60);
  return minutes < 60
    ? `${minutes} min ${rounded % 60} s`
    : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** `does-not-fit` as "does not fit". */
export function words(slug: string): string {
  return slug.replace(/[-_]/g, " ").replace(/^iv /, "IV ");
}

const OPENING_WORD =
  /^(an?|the|this|that|these|there|it|its|in|no|not|only|every|you|your|does|too|sign|give|send|waiting|cancelled) /;

/** The server's words. A first word that may be the name of a file, a field or an algorithm keeps its case. */
export function message(text: string): string {
  return OPENING_WORD.test(text) ? sentence(text) : text;
}

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** For below an outcome's own words, which some reasons begin by repeating. */
export function reason(outcome: Outcome | null, text: string): string {
  const repeated = `${words(outcome ?? "")}, `;
  return text.startsWith(repeated) ? text.slice(repeated.length) : text;
}

export function settings(values: Record<string, number | string>): string[] {
  return Object.entries(values)
    .map(([name, value]) => `${name}=${value}`)
    .sort();
}

export function workload({
  bytes: length,
  aad_bytes: aad,
  iv_bits: iv,
  ...others
}: Partial<Workload>): string {
  return [
    ...(length === undefined ? [] : [exactBytes(Number(length))]),
    ...(aad === undefined ? [] : [`${exactBytes(Number(aad))} of AAD`]),
    ...(iv === undefined ? [] : [`${iv}-bit IV`]),
    ...settings(others as Workload),
  ].join(", ");
}

/** As in "public key 800 B, ciphertext 768 B". */
export function sizes(named: Record<string, number>): string {
  return Object.entries(named)
    .map(([name, size]) => `${words(name)} ${exactBytes(size)}`)
    .join(", ");
}

export function task(measurement: Pick<Measurement, "operation" | "workload">): string {
  return `${words(measurement.operation)} ${workload(measurement.workload)}`;
}

/** Equal counts over some inputs prove nothing of the others, so this never says "constant time". */
const LEAKS: Record<Leak["kind"], string> = {
  branch: "branches",
  address: "addresses",
  duration: "instruction times",
};

export function leaks(kinds: Leak["kind"][] | null): string {
  if (kinds === null) return "not assessed";
  const found = Object.entries(LEAKS).filter(([kind]) => (kinds as string[]).includes(kind));
  return found.length > 0 ? `leaks through ${found.map(([, noun]) => noun).join(", ")}` : "no leak found";
}
