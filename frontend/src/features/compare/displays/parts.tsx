// What the displays share.
import type { CSSProperties, ReactNode } from "react";

import type { Comparison } from "@/api/types";
import { AlgorithmLabel } from "@/features/catalog/AlgorithmLabel";
import { BasisTag } from "@/features/catalog/BasisTag";
import { reason } from "@/lib/format";
import { RunLink } from "@/ui/links";

import { type Change, type Column, type Entry, linesOf, type Row } from "../view";
import classes from "./displays.module.css";

export interface DisplayProps {
  comparison: Comparison;
  onChange?: Change;
}

export interface EntryProps {
  comparison: Comparison;
  row: Row;
  column: Column;
  entry: Entry;
}

export function variables(values: Record<`--${string}`, string | number>): CSSProperties {
  return values as CSSProperties;
}

export function RowHead({ row }: { row: Row }) {
  return (
    <th scope="row">
      <AlgorithmLabel label={row} />
    </th>
  );
}

export function ColumnLabel({ column }: { column: Column }) {
  return (
    <>
      {column.title} <BasisTag basis={column.basis} board={column.board} />
      <small className="quiet">{column.detail}</small>
    </>
  );
}

/** Leads to its run, if it has one. */
export function EntryLink({ children, ...props }: EntryProps & { children: ReactNode }) {
  const { comparison, row, column, entry } = props;
  const shared = { className: classes.entry, title: linesOf(comparison, row, column, entry).join("\n") };
  return entry.run_id === null ? (
    <span {...shared}>{children}</span>
  ) : (
    <RunLink id={entry.run_id} {...shared}>
      {children}
    </RunLink>
  );
}

export function Gap({ entry, why }: { entry: Entry; why?: boolean }) {
  const failed = entry.outcome !== null && entry.outcome !== "passed";
  const tone = entry.outcome === "does-not-fit" ? "warn" : failed ? "bad" : "quiet";
  return (
    <span className={classes.gap}>
      <i style={{ color: `var(--${tone})` }}>{entry.gap}</i>
      {why && entry.reason && <small className="quiet">{reason(entry.outcome, entry.reason)}</small>}
    </span>
  );
}

interface SortProps extends DisplayProps {
  by: string;
  rowSpan?: number;
  children: ReactNode;
  below?: ReactNode;
}

/** A heading that ranks the rows by its column, and on a second press the other way round. */
export function SortHead({ comparison, onChange, by, rowSpan, children, below }: SortProps) {
  const { sort, metric } = comparison.view;
  const [forwards, backwards] = [sort === by, sort === `-${by}`];
  const rising = forwards !== (metric === "throughput" && by !== "name" && !by.includes(":"));
  const order = forwards || backwards ? (rising ? "ascending" : "descending") : undefined;
  return (
    <th scope="col" rowSpan={rowSpan} aria-sort={order}>
      {onChange ? (
        <button
          type="button"
          className={classes.sort}
          onClick={() => onChange({ sort: forwards ? `-${by}` : by })}
        >
          {children}
        </button>
      ) : (
        <span className={classes.sort}>{children}</span>
      )}
      {below}
    </th>
  );
}
