import { Group, NativeSelect } from "@mantine/core";
import type { EChartsOption } from "echarts";
import { useMemo, useState } from "react";

import type { Measurement, Run } from "@/api/types";
import { Chart } from "@/charts/Chart";
import { type Ink, PALETTE, tooltip } from "@/charts/style";
import { useInk } from "@/charts/useInk";
import { BasisTag } from "@/features/catalog/BasisTag";
import * as format from "@/lib/format";
import { Section } from "@/ui/Page";
import { Log } from "@/ui/text";

const formatOf = ({ spread }: Measurement) => (spread.unit === "cycles" ? format.decimal : format.seconds);

function sampleOption(measurement: Measurement, ink: Ink): EChartsOption {
  const { values, spread } = measurement;
  const show = formatOf(measurement);
  const cycles = spread.unit === "cycles";
  const flat = cycles && spread.minimum === spread.maximum;
  return {
    grid: { left: 0, right: 8, top: 10, bottom: 6 },
    tooltip: tooltip(ink, (_, item) => [`Sample ${item + 1}`, show(values[item] ?? 0)]),
    xAxis: {
      type: "category",
      data: values.map((_, at) => at + 1),
      axisLabel: { color: ink.quiet },
      axisLine: { lineStyle: { color: ink.line } },
    },
    yAxis: {
      type: "value",
      scale: cycles,
      splitNumber: 3,
      minInterval: cycles ? 1 : undefined,
      ...(flat && { min: Math.max(0, spread.minimum - 1), max: spread.maximum + 1 }),
      axisLabel: { color: ink.quiet, formatter: show },
      splitLine: { lineStyle: { color: ink.line } },
    },
    series: [{ type: "scatter", data: values, symbolSize: values.length > 100 ? 4 : 8, color: PALETTE[0] }],
  };
}

export function Samples({ run }: { run: Run }) {
  const ink = useInk();
  const [chosen, choose] = useState<number>();
  const varying = run.measurements.findIndex((one) => one.timing === "varies");
  const at = chosen ?? Math.max(varying, 0);
  const measurement = run.measurements[at];
  const option = useMemo(() => measurement && sampleOption(measurement, ink), [measurement, ink]);
  if (!measurement || !option) return null;

  const { spread, values } = measurement;
  const show = formatOf(measurement);
  const figures = {
    min: spread.minimum,
    mean: spread.mean,
    mode: spread.mode,
    max: spread.maximum,
    "standard deviation": spread.standard_deviation,
  };
  return (
    <Section
      title="Samples"
      about={
        <>
          {spread.unit === "cycles" ? "Cycles" : "Time"} for each random input{" "}
          <BasisTag basis={run.basis} board={run.board} />
        </>
      }
      actions={
        <NativeSelect
          size="xs"
          aria-label="Measurement"
          value={at}
          onChange={(event) => choose(Number(event.target.value))}
          data={run.measurements.map((one, index) => ({
            value: String(index),
            label: format.task(one),
          }))}
        />
      }
    >
      <Chart
        label={`${format.plural(values.length, "sample")}, from ${show(spread.minimum)} to ${show(spread.maximum)}`}
        height={140}
        option={option}
      />
      <Group fz="xs" style={{ rowGap: 0 }}>
        {Object.entries(figures).map(([name, value]) => (
          <span key={name}>
            <span className="quiet">{name}</span> {format.optional(value, show)}
          </span>
        ))}
      </Group>
      <details>
        <summary>Values, in {spread.unit}</summary>
        <Log label="Values">{values.join(" ")}</Log>
      </details>
    </Section>
  );
}
