import { Text } from "@mantine/core";
import type { ReactNode } from "react";

import { optional, words } from "@/lib/format";
import { DataTable } from "@/ui/DataTable";
import { JobLink, RunLink } from "@/ui/links";
import { Section } from "@/ui/Page";
import { OutcomeTag, Tag } from "@/ui/tags";

import {
  changeAt,
  type Commit,
  commitName,
  figureName,
  METRICS,
  type Series,
  type Step,
  STEP_TONES,
  stepsOf,
} from "./history";

export function Steps({ all, commits }: { all: Series[]; commits: Commit[] }) {
  const steps = stepsOf(all);
  const ofCommit = (cell: (commit: Commit) => ReactNode) => (step: Step) => {
    const commit = commits[step.point.commit];
    return commit && cell(commit);
  };
  return (
    <Section
      title="Steps"
      about="Where a figure moved by more than noise from one commit of this branch to the next, or a run gave none. Newest first."
    >
      {steps.length === 0 ? (
        <Text size="sm">
          {commits.length > 1
            ? "No step between the commits shown."
            : "A step needs two commits. The table above compares this one with its baseline."}
        </Text>
      ) : (
        <DataTable
          label="Table of steps"
          rows={steps}
          atFirst={6}
          columns={[
            {
              title: "Commit",
              cell: (step) =>
                ofCommit((commit) => (
                  <>
                    <JobLink id={commit.job}>{commitName(commit)}</JobLink>
                    {step.point.step === "unattributed" && " or earlier"}
                  </>
                ))(step),
            },
            {
              title: "Benchmark",
              cell: ({ series, point }) => <RunLink id={point.run}>{series.benchmark}</RunLink>,
            },
            {
              title: "Figure",
              cell: ({ series, point }) => (point.value === null ? "All" : figureName(series)),
            },
            {
              title: "Became",
              kind: "number",
              cell: ({ series, point }) => optional(point.value, METRICS[series.metric].show),
            },
            { title: "Change", kind: "number", cell: ({ series, point }) => changeAt(series, point) },
            {
              title: "Why",
              minWidth: "16rem",
              cell: ({ point: { step, outcome, detail } }) => (
                <div className="anywhere" style={{ maxWidth: 360 }}>
                  {step ? <Tag tone={STEP_TONES[step]}>{words(step)}</Tag> : <OutcomeTag outcome={outcome} />}{" "}
                  <span className="quiet">{detail}</span>
                </div>
              ),
            },
            {
              title: "Gate",
              cell: ofCommit(
                ({ passed }) =>
                  passed !== null && <Tag tone={passed ? "good" : "bad"}>{passed ? "passed" : "failed"}</Tag>,
              ),
            },
          ]}
        />
      )}
    </Section>
  );
}
