import { Text } from "@mantine/core";
import { Fragment } from "react";

import { NO_FIGURE } from "@/lib/format";
import { Scrolling } from "@/ui/Scrolling";

import { type Column, placed } from "../view";
import classes from "./displays.module.css";
import { ColumnLabel, type DisplayProps, EntryLink, Gap, RowHead, SortHead, variables } from "./parts";

export function Heat(props: DisplayProps) {
  const { comparison } = props;
  return (
    <>
      <Text size="xs" c="dimmed">
        Each board's best <span className={classes.ramp} /> its worst, on a log scale
      </Text>
      <Scrolling label="Heat map">
        <table className={classes.heat} aria-label={comparison.title}>
          <thead>
            <tr>
              <SortHead {...props} by="name">
                Algorithm
              </SortHead>
              {comparison.columns.map((column) => (
                <SortHead key={column.id} {...props} by={column.id}>
                  <ColumnLabel column={column} />
                </SortHead>
              ))}
            </tr>
          </thead>
          <tbody>
            {comparison.rows.map((row, at) => (
              <tr key={at}>
                <RowHead row={row} />
                {placed(comparison, row).map(({ column, entry }) => (
                  <td
                    key={column.id}
                    data-shaded={entry.shade === null ? undefined : true}
                    style={variables({ "--shade": entry.shade ?? 0 })}
                  >
                    <EntryLink comparison={comparison} row={row} column={column} entry={entry}>
                      {entry.label && entry.figures[0] && <small>{entry.label}</small>}{" "}
                      {entry.figures[0]?.text ?? <Gap entry={entry} why />}
                    </EntryLink>
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scrolling>
    </>
  );
}

function sameBoard(one: Column, other: Column): boolean {
  return one.board === other.board && one.basis === other.basis && one.detail === other.detail;
}

/** Every measure in every column. */
export function Figures(props: DisplayProps) {
  const { comparison } = props;
  const { columns, measures } = comparison;
  const boards = columns
    .filter((column, at) => columns.findIndex((other) => sameBoard(column, other)) === at)
    .map((column) => ({ column, count: columns.filter((other) => sameBoard(column, other)).length }));
  return (
    <Scrolling label="Table">
      <table className={classes.figures} aria-label={comparison.title}>
        <thead>
          <tr>
            <SortHead {...props} by="name" rowSpan={2}>
              Algorithm
            </SortHead>
            {boards.map(({ column, count }) => (
              <th
                key={column.id}
                scope="colgroup"
                colSpan={count * measures.length}
                className={classes.group}
              >
                <ColumnLabel column={column} />
              </th>
            ))}
          </tr>
          <tr className={classes.measures}>
            {columns.flatMap(({ id, setting }) =>
              measures.map(({ name, title }, at) => (
                <SortHead key={id + name} {...props} by={at ? `${id}:${name}` : id}>
                  {(at === 0 && setting) || title}
                </SortHead>
              )),
            )}
          </tr>
        </thead>
        <tbody>
          {comparison.rows.map((row, at) => (
            <tr key={at}>
              <RowHead row={row} />
              {placed(comparison, row).map(({ column, entry }) => (
                <Fragment key={column.id}>
                  <td colSpan={entry.figures.length ? 1 : measures.length} className={classes.first}>
                    <EntryLink comparison={comparison} row={row} column={column} entry={entry}>
                      {entry.figures[0]?.text ?? <Gap entry={entry} why />}
                      {entry.label && entry.figures[0] && <small className="quiet">{entry.label}</small>}
                    </EntryLink>
                  </td>
                  {entry.figures.slice(1).map((figure, at) => (
                    <td key={at} className="quiet">
                      {figure?.text ?? NO_FIGURE}
                    </td>
                  ))}
                </Fragment>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scrolling>
  );
}
