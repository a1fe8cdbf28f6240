import { Group, Progress, Text } from "@mantine/core";

import type { Job } from "@/api/types";
import { count } from "@/lib/format";
import { keysOf } from "@/lib/lists";
import { OUTCOME_TONES, OutcomeTag, Tag } from "@/ui/tags";

export function JobState({ job }: { job: Job }) {
  return <Tag tone={job.finished_at ? "quiet" : "busy"}>{job.state}</Tag>;
}

export function JobBar({ job }: { job: Job }) {
  return (
    <Group gap="xs" wrap="nowrap">
      <Progress
        flex={1}
        miw={60}
        size="sm"
        color={job.finished_at ? "gray.6" : undefined}
        value={Math.round(100 * job.progress)}
        aria-label={`Progress of job ${job.id}`}
      />
      <Text size="xs" c="dimmed" className="number">
        {count(job.finished_runs)} of {count(job.total_runs)}
      </Text>
    </Group>
  );
}

export function Outcomes({ job }: { job: Pick<Job, "outcomes" | "gate_passed"> }) {
  return (
    <Group gap={4}>
      {keysOf(OUTCOME_TONES)
        .filter((outcome) => job.outcomes[outcome])
        .map((outcome) => (
          <OutcomeTag key={outcome} outcome={outcome} amount={job.outcomes[outcome]} />
        ))}
      {job.gate_passed !== null && (
        <Tag tone={job.gate_passed ? "good" : "bad"}>gate {job.gate_passed ? "passed" : "failed"}</Tag>
      )}
    </Group>
  );
}
