import { Button, Table } from "@mantine/core";
import { type Key, type ReactNode, useState } from "react";

import { count, NO_FIGURE } from "@/lib/format";

import classes from "./DataTable.module.css";
import { Scrolling } from "./Scrolling";

export interface Column<Row> {
  title: ReactNode;
  cell: (row: Row) => ReactNode;
  /** A number is set to the right; neither it nor `nowrap` breaks across lines. */
  kind?: "number" | "nowrap";
  width?: string;
  /** For text that a narrow screen would squeeze to a word on each line. On a phone it has a whole line. */
  minWidth?: string;
}

interface Props<Row> {
  label: string;
  rows: Row[];
  /** By default a row's place, which will do unless rows move or hold state. */
  rowKey?: (row: Row) => Key;
  columns: Column<Row>[];
  /** So many rows are shown, and a button brings more. */
  atFirst?: number;
}

const ROWS_PER_PRESS = 200;
/** On a phone, a table with more columns becomes a list of cards. */
const MAX_PHONE_COLUMNS = 3;

export function DataTable<Row>({ label, rows, rowKey, columns, atFirst = Infinity }: Props<Row>) {
  const [shown, setShown] = useState(atFirst);
  const next = shown + ROWS_PER_PRESS;
  return (
    <>
      <Scrolling label={label}>
        <Table
          aria-label={label}
          miw={columns.length * 100}
          className={columns.length > MAX_PHONE_COLUMNS ? classes.cards : undefined}
        >
          <Table.Thead>
            <Table.Tr>
              {columns.map(({ title, kind, width, minWidth }, at) => (
                <Table.Th key={at} className={kind} w={width} miw={minWidth}>
                  {title}
                </Table.Th>
              ))}
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {rows.slice(0, shown).map((row, index) => (
              <Table.Tr key={rowKey?.(row) ?? index}>
                {columns.map(({ title, cell, kind, minWidth }, at) => {
                  const content = cell(row);
                  return (
                    <Table.Td
                      key={at}
                      className={kind}
                      data-title={at > 0 && typeof title === "string" && title ? title : undefined}
                      data-wide={(minWidth ?? at === 0) ? "" : undefined}
                      data-blank={content === NO_FIGURE ? "" : undefined}
                    >
                      {content}
                    </Table.Td>
                  );
                })}
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </Scrolling>
      {rows.length > shown && (
        <Button variant="default" size="compact-xs" me="auto" onClick={() => setShown(next)}>
          Show {next >= rows.length ? "all" : `${count(next)} of`} {count(rows.length)}
        </Button>
      )}
    </>
  );
}
