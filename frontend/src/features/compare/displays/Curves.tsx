import { AlgorithmLabel } from "@/features/catalog/AlgorithmLabel";
import { BasisTag } from "@/features/catalog/BasisTag";
import { SecurityTag } from "@/features/catalog/SecurityTag";
import { Scrolling } from "@/ui/Scrolling";

import type { Row } from "../view";
import classes from "./displays.module.css";
import type { Stroke } from "./looks";
import { type DisplayProps, EntryLink, Gap } from "./parts";
import { curvePlot, curvesOf } from "./plot";
import { PlotChart } from "./PlotChart";

/** Along the key size the status can change, and each point then has its own. */
const mixed = (points: { row: Row }[]) => points.some(({ row }) => row.status !== points[0]?.row.status);

export function Curves({ comparison }: DisplayProps) {
  const ticks = comparison.x_axis?.ticks ?? [];
  return (
    <>
      <PlotChart comparison={comparison} make={curvePlot} />
      <Scrolling label="Table">
        <table className={classes.figures} aria-label={comparison.title}>
          <thead>
            <tr>
              <th scope="col">Algorithm</th>
              {ticks.map(({ value, text }) => (
                <th key={value} scope="col" className="number">
                  {text}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {curvesOf(comparison).map(({ points, colour, dashes }, at) => (
              <tr key={at}>
                <th scope="row">
                  <span className={classes.number}>{at + 1}</span>
                  <AlgorithmLabel
                    label={mixed(points) ? { ...points[0].row, status: "sound" } : points[0].row}
                    swatch={<Line colour={colour} dashes={dashes} />}
                  />{" "}
                  {comparison.columns.length > 1 && (
                    <BasisTag basis={points[0].column.basis} board={points[0].column.board} />
                  )}
                </th>
                {ticks.map(({ value }) => {
                  const point = points.find(({ row }) => row.x?.value === value);
                  return (
                    <td key={value}>
                      {point ? (
                        <EntryLink comparison={comparison} {...point}>
                          {point.entry.figures[0]?.text ?? <Gap entry={point.entry} />}{" "}
                          {mixed(points) && <SecurityTag status={point.row.status} />}
                        </EntryLink>
                      ) : (
                        <i className="quiet">none</i>
                      )}
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </Scrolling>
    </>
  );
}

function Line({ colour, dashes }: Stroke) {
  return (
    <svg className={classes.line} width="32" height="8" aria-hidden>
      <path d="M0 4h32" stroke={colour} strokeWidth="2.5" strokeDasharray={dashes.join(" ")} />
    </svg>
  );
}
