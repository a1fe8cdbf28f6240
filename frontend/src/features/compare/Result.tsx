import { Anchor, Button, Group, List, Stack, Text } from "@mantine/core";
import type { ComponentType, ReactNode } from "react";

import { BasisExplained } from "@/features/catalog/BasisTag";
import { count } from "@/lib/format";
import { unique } from "@/lib/lists";
import { Legend } from "@/ui/Legend";
import { Section } from "@/ui/Page";

import classes from "./compare.module.css";
import { Bars } from "./displays/Bars";
import { Curves } from "./displays/Curves";
import { Histograms } from "./displays/Histograms";
import { Pareto } from "./displays/Pareto";
import type { DisplayProps } from "./displays/parts";
import { Figures, Heat } from "./displays/Tables";
import { type Display, MAX_ROWS } from "./view";

const COMPONENTS: Record<Display, ComponentType<DisplayProps>> = {
  bars: Bars,
  heat: Heat,
  table: Figures,
  setup: Bars,
  length: Curves,
  sweep: Curves,
  pareto: Pareto,
  slowdown: Bars,
  histogram: Histograms,
};

/** Without `onChange` it cannot be altered. */
export function Result({
  toolbar,
  empty,
  ...props
}: DisplayProps & { toolbar?: ReactNode; empty?: ReactNode }) {
  const { comparison } = props;
  const Drawing = COMPONENTS[comparison.view.view];
  const parts = comparison.measures.flatMap(({ title, colour }) => (colour ? [{ title, colour }] : []));
  return (
    <Section title={comparison.title} about={comparison.about} actions={toolbar}>
      <Warnings {...props} />
      {comparison.findings.length > 0 && (
        <div>
          {comparison.findings.map((finding) => (
            <Text key={finding} size="sm" className="anywhere">
              {finding}
            </Text>
          ))}
        </div>
      )}
      <MissingRuns {...props} />
      <Legend items={parts} />
      {comparison.rows.length > 0 ? <Drawing {...props} /> : empty}
      <More {...props} />
      <Stack gap={2} fz="xs" c="dimmed">
        <Group style={{ rowGap: 2 }}>
          {[...new Map(comparison.columns.map((one) => [one.basis_text || one.basis, one]))].map(
            ([key, one]) => (
              <BasisExplained key={key} basis={one.basis} board={one.board} />
            ),
          )}
        </Group>
        {comparison.notes.map((note) => (
          <span key={note}>{note}</span>
        ))}
      </Stack>
    </Section>
  );
}

const MAX_OPEN_WARNINGS = 3;

function Warnings({ comparison: { warnings }, onChange }: DisplayProps) {
  if (warnings.length === 0) return null;
  const list = (
    <ul className={classes.warnings} aria-label="Why this comparison may be unfair">
      {warnings.map(({ code, title, text, remedies }) => (
        <li key={code + text}>
          <b>{title}.</b> {text}
          {onChange &&
            remedies.map((remedy) => (
              <Anchor key={remedy.title} component="button" inherit onClick={() => onChange(remedy.change)}>
                {remedy.title}
              </Anchor>
            ))}
        </li>
      ))}
    </ul>
  );
  if (warnings.length <= MAX_OPEN_WARNINGS) return list;
  return (
    <details>
      <summary className={classes.warnings}>
        <b>{unique(warnings.map(({ title }) => `${title}.`)).join(" ")}</b> Show why
      </summary>
      {list}
    </details>
  );
}

function MissingRuns({ comparison: { missing } }: DisplayProps) {
  if (missing.length === 0) return null;
  return (
    <details>
      <summary>List the missing runs</summary>
      <List size="xs">
        {missing.map((name, at) => (
          <List.Item key={at}>{name}</List.Item>
        ))}
      </List>
    </details>
  );
}

function More({ comparison: { shown, total }, onChange }: DisplayProps) {
  if (shown >= total) return null;
  const limits = unique([2 * shown, total].map((limit) => Math.min(limit, total, MAX_ROWS)));
  return (
    <Group gap="xs">
      <Text size="xs" c="dimmed">
        The first {count(shown)} of {count(total)}.
      </Text>
      {onChange &&
        limits
          .filter((limit) => limit > shown)
          .map((limit) => (
            <Button
              key={limit}
              variant="default"
              size="compact-xs"
              onClick={() => onChange({ limit: String(limit) })}
            >
              Show {limit === total ? "all" : count(limit)}
            </Button>
          ))}
    </Group>
  );
}
