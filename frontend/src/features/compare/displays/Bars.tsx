// Bars are a table of links and not a drawing, so that keyboards, screen readers and phones get all of it.
import { Scrolling } from "@/ui/Scrolling";

import { type Axis, placed, share } from "../view";
import classes from "./displays.module.css";
import {
  ColumnLabel,
  type DisplayProps,
  EntryLink,
  type EntryProps,
  Gap,
  RowHead,
  SortHead,
  variables,
} from "./parts";

const MAX_COLUMNS_IN_VIEW = 5;
const MAX_TICK_LABELS = 12;

const along = (part: number) => `calc((100% - var(--room)) * ${part.toFixed(4)})`;

function gridLines(axis: Axis): string {
  const stops = axis.ticks.map(({ value }) => {
    const at = along(share(axis, value));
    return `transparent 0 ${at}, var(--line) 0 calc(${at} + 1px)`;
  });
  return `linear-gradient(to right, ${[...stops, "transparent 0"].join(", ")})`;
}

export function Bars(props: DisplayProps) {
  const { comparison } = props;
  const { axis, columns, rows } = comparison;
  const entries = rows.flatMap((row) => row.entries);
  const longest = Math.max(
    ...entries.map((one) => (one.figures[0]?.text.length ?? 0) + 0.9 * (one.label?.length ?? 0)),
  );
  const crowded = columns.length * axis.ticks.length > MAX_TICK_LABELS;
  const labelled = axis.ticks.filter((_, at) => !crowded || at % 2 === 0);
  const ticks = (
    <div className={classes.ticks} aria-hidden>
      {labelled.map(({ value, text }) => (
        <span key={value} style={{ left: along(share(axis, value)) }}>
          {text}
        </span>
      ))}
    </div>
  );
  const table = (
    <table
      className={classes.bars}
      aria-label={comparison.title}
      data-one={columns.length === 1 || undefined}
      style={variables({
        "--room": `min(${12 + 6.5 * longest}px, 60%)`,
        "--lines": gridLines(axis),
        "--columns": columns.length,
      })}
    >
      <thead>
        <tr>
          <SortHead {...props} by="name">
            Algorithm
          </SortHead>
          {columns.map((column) => (
            <SortHead key={column.id} {...props} by={column.id} below={ticks}>
              <ColumnLabel column={column} />
            </SortHead>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, at) => (
          <tr key={at}>
            <RowHead row={row} />
            {placed(comparison, row).map(({ column, entry }) => (
              <td key={column.id} data-board={column.title}>
                <Bar comparison={comparison} row={row} column={column} entry={entry} />
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
  return columns.length > MAX_COLUMNS_IN_VIEW ? <Scrolling label="Bars">{table}</Scrolling> : table;
}

function Bar(props: EntryProps) {
  const { comparison, row, column, entry } = props;
  const [figure] = entry.figures;
  const stacked = comparison.measures.flatMap(({ colour }, at) => {
    const part = entry.figures[at];
    return colour && part ? [{ colour, value: part.value }] : [];
  });
  const parts = stacked.length > 0 || !figure ? stacked : [{ colour: row.colour, value: figure.value }];
  return (
    <EntryLink {...props}>
      {parts.map(({ colour, value }) => (
        <span
          key={colour}
          className={classes.fill}
          data-basis={column.basis}
          data-marked={entry.marks.length > 0 || undefined}
          style={{ color: colour, width: along(share(comparison.axis, value)) }}
        />
      ))}
      {figure ? (
        <span className={classes.value}>
          {figure.text} {entry.label && <small className="quiet">{entry.label}</small>}
        </span>
      ) : (
        <Gap entry={entry} />
      )}
    </EntryLink>
  );
}
