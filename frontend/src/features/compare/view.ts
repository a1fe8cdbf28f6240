// A comparison's URL has the query of the API's /comparison, which settles whatever it leaves open.
import type { Comparison, Schemas } from "@/api/types";
import { unique } from "@/lib/lists";
import { type Search, stringifySearch } from "@/lib/search";

export type Axis = Schemas["Axis"];
export type Column = Schemas["Column"];
export type Entry = Schemas["Entry"];
export type Row = Schemas["Row"];
export type Display = Comparison["view"]["view"];
export type Change = (change: Search) => void;

export const DISPLAYS: Record<Display, string> = {
  bars: "Bars",
  heat: "Heat map",
  table: "Table",
  setup: "Setup",
  length: "By length",
  sweep: "By size or option",
  pareto: "Pareto",
  slowdown: "Slow-down",
  histogram: "Samples",
};

/** The displays that need ECharts. */
export const PLOTS: Display[] = ["length", "sweep", "pareto"];

export const METRICS: Record<Comparison["metrics"][number], string> = {
  "cycles-per-byte": "Cycles per byte",
  cycles: "Cycles",
  time: "Time",
  throughput: "Throughput",
  ram: "RAM",
  stack: "Stack",
  flash: "Flash",
  air: "Bytes on the air",
  energy: "Energy (estimate)",
};

export const FILTERS = {
  kind: "Kind",
  algorithm: "Algorithm",
  board: "Board",
  key_bits: "Key bits",
  bytes: "Message bytes",
  implementation: "Implementation",
  language: "Language",
  option: "Option",
  basis: "Basis",
  leaks: "Timing leaks",
  fits: "Only what fits the budgets",
  source: "Only the chosen version of a source",
};
export type Filter = keyof typeof FILTERS;

/** Links from other pages set these, and the user can only clear them. */
export const LINKED = ["fits", "source"] as const;

/** The others are folded away. */
export const MAIN_FILTERS = ["kind", "algorithm", "board", "key_bits", "bytes"] as const;
export const MORE_FILTERS = ["implementation", "language", "option", "basis", "leaks"] as const;

export const MAX_ROWS = 2000;

const SETTINGS = [
  "view",
  "operation",
  "metric",
  "scale",
  "on",
  "x",
  "sort",
  "limit",
  "best",
  "published",
  "versions",
  "columns",
  "operations",
  "relative_to",
  "one_per_cpu",
];

/** What the page opens on: each algorithm's best implementation, on one board of each CPU. */
export function withOpeningView(search: Search): Search {
  return queryOf(search) ? search : { ...search, best: "true", one_per_cpu: "true" };
}

/** Without what mailers and trackers add to a link. */
export function queryOf(search: Search): string {
  const names = [...SETTINGS, ...Object.keys(FILTERS)];
  return stringifySearch(Object.fromEntries(names.map((name) => [name, search[name]])));
}

export function listOf(text: string | undefined): string[] {
  return unique(text?.split(",") ?? []).filter(Boolean);
}

/** Drops the settings that mean something else in the next view. */
export function switchTo(view: Display): Search {
  const dropped = {
    x: "",
    limit: "",
    sort: "",
    scale: "",
    on: "",
    columns: "",
    operations: "",
    relative_to: "",
  };
  return { view: view === "bars" ? "" : view, ...dropped };
}

/** How far along an axis a value lies, from 0 to 1. */
export function share({ scale, low, high }: Axis, value: number): number {
  const part = scale === "log" ? Math.log(value / low) / Math.log(high / low) : (value - low) / (high - low);
  return part > 0 ? Math.min(part, 1) : 0;
}

export function nameOf(row: Row): string {
  return row.detail ? `${row.title} (${row.detail})` : row.title;
}

/** All that is known of an entry, for a tooltip. The first line is its heading. */
export function linesOf({ measures }: Comparison, row: Row, column: Column, entry: Entry): string[] {
  return [
    nameOf(row),
    [column.title, column.basis_text || column.basis, column.setting, row.x?.text, entry.label]
      .filter(Boolean)
      .join(", "),
    ...entry.figures.map(
      (figure, at) =>
        figure &&
        `${(at === 0 && column.memory ? column.setting : measures[at]?.title) ?? ""}: ${figure.text}`,
    ),
    entry.reason ?? entry.gap,
    ...entry.facts,
    ...[row.status, ...entry.marks].map((mark) => mark !== "sound" && `Marked ${mark}`),
    row.authenticated === false && "No integrity",
  ].filter((line) => typeof line === "string");
}

/** A row's entries, each with its column. */
export function placed({ columns }: Comparison, row: Row): { column: Column; entry: Entry }[] {
  return columns.flatMap((column, at) => (row.entries[at] ? [{ column, entry: row.entries[at] }] : []));
}
