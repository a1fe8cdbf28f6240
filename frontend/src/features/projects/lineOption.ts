// One figure over the commits. A step shows by its shape as well as its colour.
import type { EChartsOption } from "echarts";

import { BASIS_LINES, type Ink, PALETTE, tooltip } from "@/charts/style";
import * as format from "@/lib/format";

import { changeAt, type Commit, commitName, METRICS, type Point, type Series } from "./history";

const [BLUE, ORANGE, GREEN, , , RED] = PALETTE;
const CROSS = "path://M0 2 2 0 5 3 8 0 10 2 7 5 10 8 8 10 5 7 2 10 0 8 3 5z";

const MARKS = {
  regressed: { symbol: "triangle", itemStyle: { color: RED } },
  improved: { symbol: "triangle", symbolRotate: 180, itemStyle: { color: GREEN } },
  "compiler-changed": { symbol: "diamond", itemStyle: { color: ORANGE } },
  unattributed: { symbol: "rect", itemStyle: { color: ORANGE } },
};

export const LEGEND = [
  { sign: "▲", color: RED, meaning: "regressed" },
  { sign: "▼", color: GREEN, meaning: "improved" },
  { sign: "◆", color: ORANGE, meaning: "compiler changed" },
  { sign: "■", color: ORANGE, meaning: "moved here or in a hidden commit" },
  { sign: "✕", color: RED, meaning: "no figure: the run failed or did not fit" },
];

export function pointAt(series: Series, commit: number): Point | undefined {
  return series.points.find((point) => point.commit === commit);
}

function describe(series: Series, commit: Commit, point: Point): string[] {
  return [
    commitName(commit),
    format.dateTime(commit.created_at),
    point.value === null
      ? format.sentence(format.words(point.outcome))
      : METRICS[series.metric].show(point.value),
    changeAt(series, point),
    format.message(point.detail),
  ].filter(Boolean);
}

export function lineOption(series: Series, commits: Commit[], ink: Ink): EChartsOption {
  const points = commits.map((_, at) => pointAt(series, at));
  const isTime = series.metric === "seconds";
  const labels = { color: ink.quiet, fontSize: 10, hideOverlap: true };
  const values = series.points.flatMap(({ value }) => value ?? []);
  const [least, most] = [Math.min(...values), Math.max(...values)];
  return {
    tooltip: tooltip(ink, (_, at) => {
      const [commit, point] = [commits[at], points[at]];
      return commit && point ? describe(series, commit, point) : [];
    }),
    grid: { left: 56, right: 12, top: 22, bottom: 24 },
    xAxis: {
      type: "category",
      data: commits.map(commitName),
      axisTick: { show: false },
      axisLine: { lineStyle: { color: ink.line } },
      axisLabel: { ...labels, width: 60, overflow: "truncate" },
    },
    yAxis: [
      {
        type: "value",
        // Times start at zero, so that noise looks as small as it is. In counts, one cycle matters.
        scale: !isTime,
        splitNumber: 3,
        ...(isTime ? {} : { minInterval: 1 }),
        ...(!isTime && least === most ? { min: Math.max(least - 1, 0), max: most + 1, interval: 1 } : {}),
        axisLabel: { ...labels, formatter: isTime ? format.seconds : format.count },
        splitLine: { lineStyle: { color: ink.line } },
      },
      { type: "value", show: false, min: 0, max: 1 },
    ],
    series: [
      {
        type: "line",
        step: "end",
        connectNulls: true,
        symbol: "circle",
        symbolSize: commits.length > 60 ? 3 : 6,
        showAllSymbol: true,
        emphasis: { disabled: true },
        color: BLUE,
        lineStyle: { width: 1.5, type: BASIS_LINES[series.basis ?? "measured"] },
        data: points.map((point) => ({
          value: point?.value ?? "-",
          ...(point?.step ? { ...MARKS[point.step], symbolSize: 13 } : {}),
        })),
      },
      {
        type: "scatter",
        yAxisIndex: 1,
        symbol: CROSS,
        symbolSize: 11,
        // Above the plot, so that it does not read as a value.
        symbolOffset: [0, -14],
        color: RED,
        data: points.map((point) => (point?.value === null ? 1 : "-")),
      },
    ],
  };
}
