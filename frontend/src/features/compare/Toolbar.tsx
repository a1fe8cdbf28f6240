import { MultiSelect, NativeSelect, SegmentedControl } from "@mantine/core";

import type { Comparison } from "@/api/types";
import { useBoardName } from "@/features/catalog/queries";
import { unique } from "@/lib/lists";
import { oneOf, type Search } from "@/lib/search";

import { type Change, listOf, METRICS, nameOf } from "./view";

const X_TITLES: Partial<Record<string, string>> = { key_bits: "key or modulus size", ram: "RAM" };

const SETTINGS: Partial<Record<string, string>> = {
  bytes: "Message bytes",
  aad_bytes: "Associated data",
  operation: "Operation",
  key_bits: "Key bits",
};
const MAX_COLUMN_SETTINGS = 4;

interface Props {
  search: Search;
  comparison: Comparison;
  onChange: Change;
}

/** Shows what the server settled on, unless the URL asks for something that is on offer. */
export function Toolbar(props: Props) {
  const { search, comparison, onChange } = props;
  const { view, metrics, boards, xs, x_axis } = comparison;
  const boardName = useBoardName();

  function select<T extends string>(
    name: "metric" | "on" | "x",
    label: string,
    values: T[],
    title: (value: T) => string,
  ) {
    return (
      values.length > 0 && (
        <NativeSelect
          size="xs"
          aria-label={label}
          value={oneOf(search[name], values) ?? view[name] ?? ""}
          data={values.map((value) => ({ value, label: title(value) }))}
          onChange={(event) => onChange({ [name]: event.target.value })}
        />
      )
    );
  }

  const preposition = view.view === "slowdown" ? "Against" : "On";
  const scaled = x_axis !== null || view.view === "bars" || view.view === "slowdown";
  return (
    <>
      {metrics.length > 1 &&
        view.view !== "histogram" &&
        select("metric", "Metric", metrics, (name) => METRICS[name])}
      {select("x", "Horizontal axis", xs, (x) => `By ${X_TITLES[x] ?? x}`)}
      {view.on && select("on", `${preposition} board`, boards, (slug) => `${preposition} ${boardName(slug)}`)}
      {view.view === "table" && <TableSettings {...props} />}
      {scaled && (
        <SegmentedControl
          size="xs"
          aria-label="Scale"
          value={search.scale || (view.scale ?? "linear")}
          data={[
            { value: "linear", label: "Linear" },
            { value: "log", label: "Log" },
          ]}
          onChange={(scale) => onChange({ scale })}
        />
      )}
    </>
  );
}

function TableSettings({ search, comparison: { settings, rows }, onChange }: Props) {
  const chosen = listOf(search.columns);
  const names = new Map([...rows].reverse().map((row) => [row.id, nameOf(row)]));
  const ids = unique([...rows.map((row) => row.id), ...listOf(search.relative_to)]);
  return (
    <>
      <MultiSelect
        size="xs"
        aria-label="Columns"
        placeholder={chosen.length > 0 ? undefined : "Add columns"}
        maxValues={MAX_COLUMN_SETTINGS}
        value={chosen}
        data={unique([...settings, ...chosen]).map((value) => ({ value, label: SETTINGS[value] ?? value }))}
        styles={{ inputField: { minWidth: 16 } }}
        onChange={(values) => onChange({ columns: values.join(","), sort: "" })}
      />
      <NativeSelect
        size="xs"
        maw={220}
        aria-label="Relative to"
        value={search.relative_to ?? ""}
        data={[
          { value: "", label: "No ratios" },
          ...ids.map((value) => ({ value, label: `Relative to ${names.get(value) ?? value}` })),
        ]}
        onChange={(event) => onChange({ relative_to: event.target.value })}
      />
    </>
  );
}
