import { Button, Group, Progress, Stack, Text } from "@mantine/core";
import { useState } from "react";

import type { Schemas } from "@/api/types";
import { useRole } from "@/features/auth/queries";
import { useLiveJob, useRecentJobs } from "@/features/jobs/queries";
import { count, plural } from "@/lib/format";
import type { Search } from "@/lib/search";
import { JobLink } from "@/ui/links";
import { SomeNames } from "@/ui/SomeNames";
import { Failure, Notice } from "@/ui/states";

import { useQueueMissing } from "./queries";

interface Props {
  asked: Search;
  fitting: Schemas["FitsResult"];
  /** False while `fitting` still answers the question before. */
  current: boolean;
}

/** It stays, for every reader, until the last missing run has a result. */
export function Missing({ asked, fitting: { missing, queued, budget }, current }: Props) {
  const mayQueue = useRole("member");
  const queue = useQueueMissing(asked);
  // After a reload, the job is known only by the name that the server gave it.
  const job = useRecentJobs()?.findLast(
    ({ id, name, finished_at }) =>
      !finished_at &&
      (queue.data?.jobs.includes(id) ?? name === `What fits: ${budget.purpose} on ${budget.board}`),
  );
  const [total, setTotal] = useState(0);
  const known = Math.max(missing.length, job && queued > 0 ? job.total_runs : 0);
  if (known > total) setTotal(known);
  if (missing.length === 0) return null;

  const toQueue = missing.length - queued;
  const done = total - missing.length;
  return (
    <>
      <Notice>
        <Stack gap="xs">
          <Group justify="space-between" gap="xs">
            <div style={{ flex: "1 1 20rem" }}>
              <b>This list is not complete.</b> Not yet measured: <SomeNames names={missing} />
              {toQueue > 0 && !mayQueue && " A member can queue them."}
            </div>
            {toQueue > 0 && mayQueue && (
              <Button size="xs" disabled={!current} loading={queue.isPending} onClick={() => queue.mutate()}>
                Queue {plural(toQueue, "missing run")}
              </Button>
            )}
          </Group>
          {(queued > 0 || done > 0) && (
            <>
              <Progress
                size="sm"
                value={Math.round((100 * done) / total)}
                aria-label="Progress of the missing runs"
              />
              <Text size="xs">
                {count(done)} of {plural(total, "run")} done{queued > 0 && `, ${count(queued)} in the queue`}.{" "}
                {queued > 0 && job && <JobNews id={job.id} />}
              </Text>
            </>
          )}
        </Stack>
      </Notice>
      {toQueue > 0 && <Failure error={queue.error} />}
    </>
  );
}

/** A link to the job, and the reason if no board can take its runs. */
function JobNews({ id }: { id: number }) {
  const blocked = useLiveJob(id).data?.waiting.find((wait) => wait.blocked);
  return (
    <>
      {blocked && <b>They must wait: {blocked.reason}. </b>}
      See <JobLink id={id} />.
    </>
  );
}
