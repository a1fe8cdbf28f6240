// One algorithm's cells, boiled down for its page.
import type { Cell, Schemas } from "@/api/types";
import { settings, task } from "@/lib/format";
import { groupBy, unique } from "@/lib/lists";

export const placeOf = (cell: Cell) => [cell.board, cell.basis, cell.cpu, cell.clock_hz].join(" ");

/** The passed cell with the least figure; failing that, one whose outcome says why there is none. */
export function least(cells: Cell[], figure: (cell: Cell) => number | null): Cell | undefined {
  const passed = cells.filter((cell) => cell.outcome === "passed" && figure(cell) !== null);
  return (
    passed.sort((a, b) => (figure(a) ?? 0) - (figure(b) ?? 0))[0] ??
    cells.find((cell) => cell.outcome !== "passed")
  );
}

/** By operation and workload, in the order of `operations` and then of length. */
export function byTask(cells: Cell[], operations: string[]): [Cell, ...Cell[]][] {
  const length = (cell: Cell) => Number(cell.workload.bytes ?? 0);
  return [...groupBy(cells, task).values()].sort(
    ([a], [b]) => operations.indexOf(a.operation) - operations.indexOf(b.operation) || length(a) - length(b),
  );
}

/** With only the options in which some of `all` differ. */
export function buildOf(cell: Cell, all: Cell[]): string {
  const rivals = all.filter((other) => other.implementation === cell.implementation);
  const telling = Object.entries(cell.options).filter(([name, value]) =>
    rivals.some((other) => other.options[name] !== value),
  );
  return [cell.implementation, ...settings(Object.fromEntries(telling))].join(", ");
}

export type MissingTask = Schemas["MissingTask"];

/** The implementations that could beat `best` on its board: at its own task, or else in memory. */
export function notRun(missing: MissingTask[], best: Cell, sameTask = false): string[] {
  const names = new Set([
    ...Object.keys(best.workload),
    ...missing.flatMap((one) => Object.keys(one.workload)),
  ]);
  const alike = ({ operation, workload }: MissingTask) =>
    operation === best.operation && [...names].every((name) => workload[name] === best.workload[name]);
  return unique(
    missing
      .filter((one) => one.board === best.board && one.basis === best.basis && (!sameTask || alike(one)))
      .map((one) => one.implementation),
  );
}
