import { Group, Text } from "@mantine/core";

import { useRun } from "@/features/runs/queries";
import { RunState } from "@/features/runs/RunState";
import { RunLink } from "@/ui/links";
import { Loaded, Notice } from "@/ui/states";
import { Log } from "@/ui/text";

import { useTellingRun } from "./queries";

export function CheckResult({ job }: { job: number }) {
  return (
    <Loaded query={useTellingRun(job)}>{({ run }) => run && <Answer key={run.id} id={run.id} />}</Loaded>
  );
}

function Answer({ id }: { id: number }) {
  return (
    <Loaded query={useRun(id)}>
      {(run) => {
        const messages = run.build_log.split("\n").filter((line) => line && !line.startsWith("$ "));
        return (
          <>
            <Group gap="xs">
              <RunState run={run} />
              <RunLink id={run.id}>{run.label}</RunLink>
            </Group>
            {run.reason && <Notice color="red">{run.reason}</Notice>}
            {run.build?.image_digest && !run.outcome && (
              <Text size="sm">It builds, and waits for its board.</Text>
            )}
            {messages.length > 0 && <Log label="The compiler's answer">{messages.join("\n")}</Log>}
          </>
        );
      }}
    </Loaded>
  );
}
