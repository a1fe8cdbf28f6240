import { Group, Stack, Text, Title } from "@mantine/core";

import type { Schemas } from "@/api/types";
import { NO_FIGURE } from "@/lib/format";
import { DataTable } from "@/ui/DataTable";
import { RunLink } from "@/ui/links";
import { Section } from "@/ui/Page";
import { SomeNames } from "@/ui/SomeNames";
import { Tag } from "@/ui/tags";

import { Prose, StandingTag } from "./parts";
import classes from "./studies.module.css";

export function Conclusions({ conclusions }: { conclusions: Schemas["StudyConclusion"][] }) {
  return (
    <Section
      title="Conclusions"
      about="“Ours” decides each check. Unless a note says otherwise, it is our code that is most like the paper's."
    >
      {conclusions.map(({ claim, note, standing, missing, checks }, at) => (
        <Stack key={at} gap={2} className={classes.conclusion}>
          <Group gap="xs" align="baseline" style={{ rowGap: 0 }}>
            <StandingTag standing={standing} />
            <Title order={3} fz="sm" className="anywhere">
              {claim}
            </Title>
          </Group>
          {note && (
            <Text size="sm" c="dimmed" className="anywhere">
              <Prose>{note}</Prose>
            </Text>
          )}
          {missing.length > 0 && (
            <Text size="sm" c="dimmed" className="anywhere">
              It waits for: <SomeNames names={missing} />
            </Text>
          )}
          <DataTable
            label={claim}
            rows={checks}
            columns={[
              { title: "Check", width: "24%", cell: (check) => check.label },
              { title: "Needs", width: "17%", cell: (check) => check.needs },
              { title: "Ours", width: "22%", cell: (check) => <Evidence of={check.ours} /> },
              { title: "With our best", width: "19%", cell: (check) => <Evidence of={check.best} /> },
              { title: "The paper", cell: (check) => <Evidence of={check.published} /> },
            ]}
          />
        </Stack>
      ))}
    </Section>
  );
}

function Evidence({ of }: { of: Schemas["StudyEvidence"] | null }) {
  if (!of || of.standing === "no-data")
    return (
      <span className="quiet" title={of?.missing.join(", ")}>
        {of?.text ?? NO_FIGURE}
      </span>
    );
  const [run] = of.run_ids;
  return (
    <>
      <span className="nowrap">
        {run ? (
          <RunLink id={run} className="name">
            {of.text}
          </RunLink>
        ) : (
          of.text
        )}{" "}
        {of.standing === "does-not-hold" && <Tag tone="bad">fails</Tag>}
      </span>{" "}
      <span className={classes.working}>{of.working}</span>
    </>
  );
}
