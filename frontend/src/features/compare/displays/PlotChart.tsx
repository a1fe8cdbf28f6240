import { Text } from "@mantine/core";
import { useMediaQuery } from "@mantine/hooks";
import { useMemo } from "react";

import type { Comparison } from "@/api/types";
import { Chart } from "@/charts/Chart";
import type { Ink } from "@/charts/style";
import { useInk } from "@/charts/useInk";
import { useOpenRun } from "@/ui/links";

import { MARGINS, type Plot, plotHeight } from "./plot";

interface Props {
  comparison: Comparison;
  make: (comparison: Comparison, ink: Ink, narrow: boolean) => Plot;
}

export function PlotChart({ comparison, make }: Props) {
  const ink = useInk();
  const openRun = useOpenRun();
  const narrow = useMediaQuery("(max-width: 62em)", false, { getInitialValueInEffect: false });
  const { option, points } = useMemo(() => make(comparison, ink, narrow), [make, comparison, ink, narrow]);
  return (
    <>
      <Chart
        label={`${comparison.title}. The table below has its figures.`}
        height={MARGINS.top + plotHeight(narrow) + MARGINS.bottom}
        option={option}
        onPick={(series, item) => openRun(points[series]?.[item]?.entry.run_id)}
      />
      {comparison.rows.some(({ status }) => status !== "sound") && (
        <Text size="xs" c="dimmed" mt={-28}>
          † not sound: see the table
        </Text>
      )}
    </>
  );
}
