// A project's history in words. The server finds the steps, by the rules that its gate uses.
import type { Schemas } from "@/api/types";
import * as format from "@/lib/format";
import { groupBy } from "@/lib/lists";
import type { Tone } from "@/ui/tags";

export type History = Schemas["History"];
export type Commit = Schemas["CommitInfo"];
export type Check = Schemas["Check"];
export type GateResult = Schemas["GateResult"];
export type Series = Schemas["Series"];
export type Point = Schemas["Point"];

// To the last cycle and byte: a step may be no larger.
export const METRICS: Record<Series["metric"], { title: string; show: (value: number) => string }> = {
  cycles: { title: "Cycles", show: (value) => format.plural(value, "cycle") },
  seconds: { title: "Time", show: format.seconds },
  ram: { title: "RAM", show: format.exactBytes },
  flash: { title: "Flash", show: format.exactBytes },
};

export const STEP_TONES: Record<NonNullable<Point["step"]>, Tone> = {
  regressed: "bad",
  improved: "good",
  "compiler-changed": "warn",
  unattributed: "warn",
};

export function commitName({ commit, job }: Commit): string {
  if (commit === null) return `job ${job}`;
  return /^[0-9a-f]{8,}$/i.test(commit) ? commit.slice(0, 7) : commit;
}

/** `encrypt/bytes=16` as "Encrypt, bytes=16". */
export function figureName({ task, metric }: Pick<Check, "task" | "metric">): string {
  if (!metric) return task;
  if (metric === "ram" || metric === "flash") return [METRICS[metric].title, task].filter(Boolean).join(", ");
  const [operation = "", ...workload] = task.split("/");
  return [format.sentence(format.words(operation)), ...workload].join(", ");
}

/** As "+35 cycles (350.0%)". Empty if either is missing, or both are equal. */
export function change(metric: Check["metric"], before?: number | null, now?: number | null): string {
  if (!metric || typeof before !== "number" || typeof now !== "number" || now === before) return "";
  const [sign, size] = [now > before ? "+" : "−", Math.abs(now - before)];
  return `${sign}${METRICS[metric].show(size)}${before ? ` (${format.percent(size, before)})` : ""}`;
}

/** From the last figure before the point. Empty if there is none. */
export function changeAt(series: Series, point: Point): string {
  const earlier = series.points.filter(({ commit, value }) => commit < point.commit && value !== null);
  return change(series.metric, earlier.at(-1)?.value, point.value);
}

export interface Step {
  series: Series;
  point: Point;
}

/** Newest first. A failed run is one step, however many figures it left out. */
export function stepsOf(all: Series[]): Step[] {
  const steps = all.flatMap((series) =>
    series.points.filter(({ step, value }) => step ?? value === null).map((point) => ({ series, point })),
  );
  return [...groupBy(steps, ({ point }) => (point.value === null ? point.run : point)).values()]
    .map(([first]) => first)
    .sort((a, b) => b.point.commit - a.point.commit);
}
