import { Group, SimpleGrid, Text, Title } from "@mantine/core";
import { useMemo } from "react";

import { Chart } from "@/charts/Chart";
import { useInk } from "@/charts/useInk";
import { BasisTag } from "@/features/catalog/BasisTag";
import { boardOf } from "@/features/catalog/kinds";
import { hertz, optional, plural } from "@/lib/format";
import { useOpenRun } from "@/ui/links";
import { Section } from "@/ui/Page";
import { MarkTag } from "@/ui/tags";

import { type Commit, figureName, METRICS, type Series } from "./history";
import { lineOption, pointAt } from "./lineOption";

const HEIGHT = 150;

/** The charts of one benchmark on one basis. */
export function Figures({ all, commits }: { all: [Series, ...Series[]]; commits: Commit[] }) {
  const [{ benchmark, basis }] = all;
  const severalProcessors = new Set(all.map(processor).filter(Boolean)).size > 1;
  return (
    <Section
      title={benchmark}
      actions={
        <>
          {all.some(({ unverified }) => unverified) && <MarkTag mark="unverified" />}
          <BasisTag basis={basis} board={boardOf(benchmark)} />
        </>
      }
    >
      <SimpleGrid cols={{ base: 1, sm: 2, lg: 3 }}>
        {all.map((series) => (
          <Figure
            key={[series.task, series.metric, processor(series)].join()}
            series={series}
            commits={commits}
            title={figureName(series) + (severalProcessors && series.cpu ? ` on ${processor(series)}` : "")}
          />
        ))}
      </SimpleGrid>
    </Section>
  );
}

function processor({ cpu, clock_hz }: Series): string {
  return [cpu, clock_hz && hertz(clock_hz)].filter(Boolean).join(" at ");
}

function Figure({ series, commits, title }: { series: Series; commits: Commit[]; title: string }) {
  const ink = useInk();
  const openRun = useOpenRun();
  const option = useMemo(() => lineOption(series, commits, ink), [series, commits, ink]);
  const latest = optional(series.points.at(-1)?.value, METRICS[series.metric].show);
  const steps = plural(series.points.filter(({ step }) => step).length, "step");
  return (
    <div style={{ minWidth: 0 }}>
      <Group justify="space-between" gap="xs" wrap="nowrap" align="baseline">
        <Title order={3} fz="sm" className="anywhere">
          {title}
        </Title>
        <Text size="sm" className="nowrap">
          {latest}
        </Text>
      </Group>
      <Chart
        label={`${title} of ${series.benchmark}: ${steps} in ${plural(commits.length, "commit")}, now ${latest}`}
        height={HEIGHT}
        option={option}
        onPick={(_, at) => openRun(pointAt(series, at)?.run)}
      />
    </div>
  );
}
