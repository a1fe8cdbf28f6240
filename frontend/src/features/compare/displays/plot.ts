// Options for ECharts. The server chose the scales and ticks, so points are placed by their share of an axis.
import type { EChartsOption, LineSeriesOption, ScatterSeriesOption, XAXisComponentOption } from "echarts";

import type { Basis, Comparison } from "@/api/types";
import { BASIS_LINES, type Ink, tooltip } from "@/charts/style";
import { groupBy } from "@/lib/lists";

import { type Axis, type Column, type Entry, linesOf, nameOf, placed, type Row, share } from "../view";
import { type Stroke, withStrokes } from "./looks";
import { spread } from "./spread";

interface Point {
  row: Row;
  column: Column;
  entry: Entry;
}

interface Curve extends Stroke {
  points: [Point, ...Point[]];
}

export interface Plot {
  option: EChartsOption;
  /** By series and item. */
  points: Point[][];
}

const SYMBOLS: Record<Basis, string> = {
  measured: "rect",
  simulated: "circle",
  modelled: "diamond",
  published: "triangle",
};
const LABEL_WIDTH = 250;
const MAX_LABELS = 60;

export const MARGINS = { top: 20, bottom: 44 };
export const plotHeight = (narrow: boolean) => (narrow ? 280 : 400);

function pointsOf(comparison: Comparison): Point[] {
  return comparison.rows.flatMap((row) => placed(comparison, row).map((place) => ({ row, ...place })));
}

/** With their gaps, but without those that have no cell at all. */
export function curvesOf(comparison: Comparison): Curve[] {
  const keyOf = ({ row, column }: Point) => [row.algorithm, row.detail, row.marks, column.id].join("\n");
  const curves = [...groupBy(pointsOf(comparison), keyOf).values()].filter((all) =>
    all.some(({ entry }) => entry.cell),
  );
  return withStrokes(curves.map((points) => ({ points, colour: points[0].row.colour })));
}

function axisOption(axis: Axis, ink: Ink, nameGap: number) {
  const texts = new Map(axis.ticks.map(({ value, text }) => [share(axis, value), text]));
  const customValues = [...texts.keys()];
  return {
    type: "value",
    min: 0,
    max: 1,
    name: axis.title,
    nameLocation: "middle",
    nameGap,
    nameTextStyle: { color: ink.quiet },
    axisLine: { lineStyle: { color: ink.line } },
    axisTick: { show: false, customValues },
    axisLabel: {
      color: ink.quiet,
      hideOverlap: true,
      customValues,
      formatter: (at: number) => texts.get(at) ?? "",
    },
    splitLine: { lineStyle: { color: ink.line } },
  } satisfies XAXisComponentOption;
}

function plot(
  comparison: Comparison,
  ink: Ink,
  right: number,
  points: Point[][],
  series: EChartsOption["series"],
): Plot {
  const option: EChartsOption = {
    grid: { left: 72, right, ...MARGINS, outerBoundsMode: "none" },
    xAxis: axisOption(comparison.x_axis ?? comparison.axis, ink, 28),
    yAxis: axisOption(comparison.axis, ink, 58),
    tooltip: tooltip(ink, (at, item) => {
      const point = points[at]?.[item];
      return point ? linesOf(comparison, point.row, point.column, point.entry) : [];
    }),
    series,
  };
  return { option, points };
}

function datum(comparison: Comparison, { column, entry }: Point, x: number, colour: string, ink: Ink) {
  const hollow = column.basis === "published" || entry.marks.length > 0;
  return {
    value: [
      share(comparison.x_axis ?? comparison.axis, x),
      share(comparison.axis, entry.figures[0]?.value ?? 0),
    ],
    symbol: SYMBOLS[column.basis],
    itemStyle: { color: hollow ? ink.paper : colour, borderColor: colour, borderWidth: 1.5 },
  };
}

/** A dagger marks what is not sound; the table below has the word. */
const daggerOf = (rows: Row[]) => (rows.some(({ status }) => status !== "sound") ? " †" : "");
const titleOf = (row: Row) => row.title + daggerOf([row]);

/** A narrow plot has room only for the curves' numbers in the table. */
export function curvePlot(comparison: Comparison, ink: Ink, narrow: boolean): Plot {
  const curves = curvesOf(comparison);
  const points = curves.map((curve) => curve.points.filter(({ entry }) => entry.figures[0]));
  const alone = comparison.rows.every(({ algorithm }) => algorithm === comparison.rows[0]?.algorithm);
  const shifts = spread(
    points.map(
      (own) => plotHeight(narrow) * (1 - share(comparison.axis, own.at(-1)?.entry.figures[0]?.value ?? 0)),
    ),
  );
  const series = curves.map(({ points: own, colour, dashes }, at): LineSeriesOption => {
    const [{ row }, dagger] = [own[0], daggerOf(own.map((point) => point.row))];
    const name = alone ? row.detail + dagger : nameOf({ ...row, title: row.title + dagger });
    return {
      type: "line",
      color: colour,
      symbolSize: 7,
      lineStyle: { width: 1.75, type: dashes.length ? dashes : "solid" },
      emphasis: { focus: "series" },
      clip: false,
      endLabel: {
        show: true,
        formatter: () => (narrow ? String(at + 1) : `${at + 1}  ${name}`),
        offset: [0, shifts[at] ?? 0],
        color: ink.text,
        fontSize: 11,
        width: LABEL_WIDTH,
        overflow: "truncate",
      },
      data: points[at]?.map((point) => datum(comparison, point, point.row.x?.value ?? 0, colour, ink)),
    };
  });
  return plot(comparison, ink, narrow ? 20 : LABEL_WIDTH, points, series);
}

export function paretoPlot(comparison: Comparison, ink: Ink, narrow: boolean): Plot {
  const memory = ({ entry }: Point) => entry.figures[1]?.value ?? 0;
  const drawn = pointsOf(comparison).filter(({ entry }) => entry.figures[0]);
  const front = drawn.filter(({ entry }) => entry.front).sort((a, b) => memory(a) - memory(b));
  const behind = drawn.filter(({ entry }) => !entry.front);
  const scatter = (points: Point[], onFront: boolean): ScatterSeriesOption => ({
    type: "scatter",
    z: onFront ? 4 : 2,
    symbolSize: onFront ? 11 : 7,
    itemStyle: { opacity: onFront ? 1 : 0.8 },
    labelLayout: { hideOverlap: true },
    label: {
      show: onFront || (!narrow && points.length <= MAX_LABELS),
      position: onFront ? (comparison.view.metric === "throughput" ? "top" : "bottom") : "right",
      color: onFront ? ink.text : ink.quiet,
      opacity: 1,
      fontSize: onFront ? 12 : 10,
      fontWeight: onFront ? 600 : 400,
      formatter: ({ dataIndex }) => (points[dataIndex] ? titleOf(points[dataIndex].row) : ""),
    },
    data: points.map((point) => datum(comparison, point, memory(point), point.row.colour, ink)),
  });
  const steps = [...groupBy(front, ({ column }) => column.id).values()].map((points): LineSeriesOption => ({
    type: "line",
    step: "end",
    silent: true,
    showSymbol: false,
    lineStyle: { color: ink.quiet, width: 1, type: BASIS_LINES[points[0].column.basis] },
    data: points.map((point) => datum(comparison, point, memory(point), point.row.colour, ink).value),
  }));
  return plot(
    comparison,
    ink,
    narrow ? 20 : 70,
    [front, behind],
    [scatter(front, true), scatter(behind, false), ...steps],
  );
}
