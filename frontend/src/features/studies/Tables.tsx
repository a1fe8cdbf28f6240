import { Checkbox, Tabs } from "@mantine/core";

import type { Schemas } from "@/api/types";
import { unique } from "@/lib/lists";
import { RunLink } from "@/ui/links";
import { Section } from "@/ui/Page";
import { Scrolling } from "@/ui/Scrolling";
import { SomeNames } from "@/ui/SomeNames";
import { useUrlState } from "@/ui/useUrlState";

import { Prose } from "./parts";
import type { Report } from "./queries";
import classes from "./studies.module.css";

type Table = Schemas["StudyTable"];
type Row = Schemas["StudyRow"];

/** A study with more shows one table at a time. */
const MAX_FIGURES_AT_ONCE = 150;

const isRepeated = (row: Row) => row.figures.some((pair) => pair && !pair.pending);

export function Tables({ report: { tables, published_figures } }: { report: Report }) {
  const [search, change] = useUrlState();
  const chosen = Math.max(
    0,
    tables.findIndex(({ name }) => name === search.table),
  );
  const shown = tables[chosen];
  if (!shown || published_figures <= MAX_FIGURES_AT_ONCE) {
    return tables.map((table, at) => <PaperTable key={at} table={table} />);
  }
  return (
    <Tabs value={String(chosen)} onChange={(at) => change({ table: tables[Number(at)]?.name })}>
      <Tabs.List aria-label="Tables" mb="sm">
        {tables.map(({ name }, at) => (
          <Tabs.Tab key={at} value={String(at)}>
            {name}
          </Tabs.Tab>
        ))}
      </Tabs.List>
      <Tabs.Panel value={String(chosen)}>
        <PaperTable table={shown} />
      </Tabs.Panel>
    </Tabs>
  );
}

function PaperTable({ table }: { table: Table }) {
  const [search, change] = useUrlState();
  const title = `${table.name}: ${table.title}`;
  const begun = table.rows.some((row) => row.figures.some((pair) => pair?.ours));
  const partly = begun && !table.rows.every(isRepeated);
  const narrowed = partly && search.rows !== "all";
  const scaled = table.rows.some((row) => row.figures.some((pair) => pair?.ours?.scaled));
  const shown = table.rows.flatMap((row) => row.figures.filter((pair) => pair?.ours ?? pair?.best));
  const missing = unique(shown.flatMap((pair) => pair?.missing ?? []));
  return (
    <Section
      title={title}
      about={<Prose>{["Each ratio is ours ÷ the paper's.", ...table.notes].join(" ")}</Prose>}
      actions={
        partly && (
          <Checkbox
            size="xs"
            label={`All ${table.rows.length} rows, repeated or not`}
            checked={!narrowed}
            onChange={() => change({ rows: narrowed ? "all" : "" })}
          />
        )
      }
    >
      <Scrolling label={title}>
        <table className={classes.paper} aria-label={title}>
          <thead>
            <tr>
              <td />
              <td />
              {table.columns.map(({ label, unit, marks }, at) => (
                <th key={at} scope="col">
                  <span className={classes.heading}>
                    {label}
                    <Marks marks={marks} /> <span className="quiet">{unit}</span>
                  </span>
                </th>
              ))}
            </tr>
          </thead>
          {table.rows.map((row, at) => (!narrowed || isRepeated(row)) && <Lines key={at} row={row} />)}
        </table>
      </Scrolling>
      {(table.footnotes.length > 0 || scaled || missing.length > 0) && (
        <div className={classes.footnotes}>
          {table.footnotes.map((note, at) => (
            <div key={at}>
              <sup>{at + 1}</sup> <Prose>{note}</Prose>
            </div>
          ))}
          {scaled && <div>≈ Scaled up from a part of the work.</div>}
          {missing.length > 0 && (
            <div>
              Not run, so a best figure, or one with ≤, may still improve: <SomeNames names={missing} />
            </div>
          )}
        </div>
      )}
    </Section>
  );
}

function Marks({ marks }: { marks: number[] }) {
  return marks.length > 0 && <sup className="quiet">{marks.join(",")}</sup>;
}

function Lines({ row: { label, marks, figures } }: { row: Row }) {
  const withBest = figures.some((pair) => pair?.best);
  return (
    <tbody>
      <tr>
        <th scope="rowgroup" rowSpan={withBest ? 3 : 2}>
          {label}
          <Marks marks={marks} />
        </th>
        <th scope="row">paper</th>
        {figures.map((pair, at) => (
          <td key={at}>
            {pair?.published_text}
            <span className={classes.beside}>{pair && <Marks marks={pair.marks} />}</span>
          </td>
        ))}
      </tr>
      <tr>
        <th scope="row">ours</th>
        {figures.map((pair, at) => (
          <td key={at}>
            {pair?.ours ? (
              <Ours figure={pair.ours} />
            ) : (
              <span className={classes.gap} title={pair?.gap ?? undefined}>
                {pair?.gap?.split(":")[0]}
              </span>
            )}
          </td>
        ))}
      </tr>
      {withBest && (
        <tr>
          <th scope="row">best</th>
          {figures.map((pair, at) => (
            <td key={at}>{pair?.best && <Ours figure={pair.best} />}</td>
          ))}
        </tr>
      )}
    </tbody>
  );
}

function Ours({ figure }: { figure: Schemas["OurFigure"] }) {
  const text = (figure.partial ? "≤" : "") + (figure.scaled ? "≈" : "") + figure.text;
  return (
    <>
      {figure.run_id ? (
        <RunLink id={figure.run_id} className={classes.ours} title={figure.implementation}>
          {text}
        </RunLink>
      ) : (
        text
      )}
      <span className={classes.beside}>{figure.ratio_text}</span>
    </>
  );
}
