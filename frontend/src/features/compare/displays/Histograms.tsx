import { AlgorithmLabel } from "@/features/catalog/AlgorithmLabel";
import { BasisTag } from "@/features/catalog/BasisTag";
import { plural } from "@/lib/format";

import { placed } from "../view";
import classes from "./displays.module.css";
import { type DisplayProps, EntryLink, type EntryProps, Gap } from "./parts";

export function Histograms({ comparison }: DisplayProps) {
  return (
    <ul className={classes.histograms} aria-label={comparison.title}>
      {comparison.rows.flatMap((row, at) =>
        placed(comparison, row)
          .filter(({ entry }) => entry.cell)
          .map(({ column, entry }) => (
            <li key={`${at} ${column.id}`}>
              <AlgorithmLabel label={row} />
              <Histogram comparison={comparison} row={row} column={column} entry={entry} />
            </li>
          )),
      )}
    </ul>
  );
}

function Histogram(props: EntryProps) {
  const { comparison, row, column, entry } = props;
  const bins = entry.bins ?? [];
  const most = Math.max(...bins.map((bin) => bin.count));
  const samples = bins.reduce((sum, bin) => sum + bin.count, 0);
  const told = bins.filter((bin) => bin.count).map((bin) => `${bin.count} at ${bin.text}`);
  if (bins.length === 0)
    return (
      <EntryLink {...props}>
        <Gap entry={entry} why />
      </EntryLink>
    );
  return (
    <EntryLink {...props}>
      <span className={classes.bins} role="img" aria-label={told.join("; ")}>
        {bins.map(({ text, count }, at) => (
          <span key={at} title={`${text}: ${plural(count, "sample")}`}>
            {count > 0 && (
              <>
                {count}
                <span
                  className={classes.fill}
                  data-basis={column.basis}
                  style={{ color: row.colour, height: (64 * count) / most }}
                />
              </>
            )}
          </span>
        ))}
      </span>
      <span className={classes.ends}>
        <span>{bins[0]?.text}</span>
        {bins.length > 1 && <span>{bins.at(-1)?.text}</span>}
      </span>
      <small className="quiet">
        {comparison.view.metric === "cycles" ? "Cycles" : "Time"} of {plural(samples, "sample")}, median{" "}
        {entry.figures[0]?.text} <BasisTag basis={column.basis} board={column.board} />
      </small>
    </EntryLink>
  );
}
