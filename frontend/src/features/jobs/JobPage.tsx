import { Button, Checkbox, Group, Stack, Text } from "@mantine/core";
import { useNavigate } from "@tanstack/react-router";
import { useState } from "react";

import type { Job } from "@/api/types";
import { useMayManage, useRole } from "@/features/auth/queries";
import { JobVerdicts } from "@/features/projects/JobVerdicts";
import { count, dateTime, duration, plural } from "@/lib/format";
import { Confirm } from "@/ui/Confirm";
import { Delete } from "@/ui/Delete";
import { JobLink, useOpenJob } from "@/ui/links";
import { Page } from "@/ui/Page";
import { Failure, Loaded, Notice } from "@/ui/states";
import { usePathPart } from "@/ui/useUrlState";

import { JobRuns } from "./JobRuns";
import { JobBar, JobState, Outcomes } from "./parts";
import { jobDeletion, useCancelJob, useLiveJob, useRerunJob } from "./queries";

export function JobPage() {
  const id = Number(usePathPart("id"));
  const live = useLiveJob(id);
  const cancel = useCancelJob(id);
  const rerun = useRerunJob(id);
  const openJob = useOpenJob();
  const mayManage = useMayManage();
  const member = useRole("member");
  const job = live.data;

  const again = (title: string, only_failed: boolean) => (
    <Button
      variant="default"
      size="xs"
      disabled={rerun.isPending}
      onClick={() => rerun.mutate({ only_failed }, { onSuccess: openJob })}
    >
      {title}
    </Button>
  );
  const unsettled = job
    ? job.total_runs - (job.outcomes.passed ?? 0) - (job.outcomes["does-not-fit"] ?? 0)
    : 0;

  return (
    <Page
      title={job?.name ?? "Job"}
      about={job && <About job={job} />}
      actions={
        job &&
        member &&
        (job.finished_at ? (
          <>
            {unsettled > 0 &&
              unsettled < job.total_runs &&
              again(`Re-run the ${unsettled} with no figures`, true)}
            {again("Re-run", false)}
            {mayManage(job) && <DeleteJob job={job} />}
          </>
        ) : (
          mayManage(job) && (
            <Confirm
              action="Cancel job"
              question="Stop the runs that have not finished? Finished ones keep their results."
              busy={cancel.isPending}
              onConfirm={() => cancel.mutate()}
            />
          )
        ))
      }
    >
      <Failure error={cancel.error ?? rerun.error} />
      <Loaded query={live}>
        {(job) => (
          <>
            <Stack gap={6}>
              <Group gap="xs" role="status" aria-label="State of the job">
                <JobState job={job} />
                <Outcomes job={job} />
              </Group>
              <JobBar job={job} />
              {job.waiting.map(({ board, runs, reason, blocked, place }) => {
                const text = `${plural(runs, "run")} waiting: ${reason}${place ? `, at place ${count(place)} in the queue` : ""}`;
                const key = `${board ?? ""} ${reason}`;
                return blocked ? (
                  <Notice key={key}>{text}</Notice>
                ) : (
                  <Text key={key} size="xs" c="dimmed">
                    {text}
                  </Text>
                );
              })}
            </Stack>
            <JobVerdicts job={job} />
            <JobRuns job={job} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function DeleteJob({ job }: { job: Job }) {
  const [results, setResults] = useState(false);
  const admin = useRole("admin");
  const navigate = useNavigate();
  return (
    <Delete
      action="Delete job"
      deletion={jobDeletion(job.id, results)}
      onDone={() => void navigate({ to: "/jobs" })}
    >
      {admin && !job.request.source && (
        <Checkbox
          label="Its results of the library too"
          checked={results}
          onChange={(event) => setResults(event.target.checked)}
        />
      )}
    </Delete>
  );
}

function About({ job }: { job: Job }) {
  const { project, branch, commit } = job.request;
  return (
    <>
      Job {job.id}, by {job.owner}, {dateTime(job.created_at)}
      {job.finished_at && `, took ${duration(job.created_at, job.finished_at)}`}
      {project && `, for ${[project, branch, commit?.slice(0, 10)].filter(Boolean).join(" · ")}`}
      {job.rerun_of !== null && (
        <>
          . A re-run of <JobLink id={job.rerun_of} />
        </>
      )}
      .
    </>
  );
}
