import { Button, List, Stack, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useMemo } from "react";

import { isRefusal } from "@/api/client";
import type { JobRequest } from "@/api/types";
import { useBoardName, useCatalog } from "@/features/catalog/queries";
import { useSubmitJob } from "@/features/jobs/queries";
import { count, message, plural } from "@/lib/format";
import { useOpenJob } from "@/ui/links";
import { SomeNames } from "@/ui/SomeNames";
import { Failure, Notice } from "@/ui/states";
import { Facts } from "@/ui/text";

import { type Preview, useJobPreview } from "./queries";

/** What the job comes to, and the button that submits it. A notice is only ever about the form as it is now. */
export function Summary({ request, hint }: { request: JobRequest | null; hint: string }) {
  const wanted = JSON.stringify(request && { ...request, name: null });
  const [settled] = useDebouncedValue(wanted, 200);
  const preview = useJobPreview(useMemo(() => JSON.parse(settled) as JobRequest | null, [settled]));
  const submit = useSubmitJob();
  const openJob = useOpenJob();

  const current = settled === wanted && !preview.isPlaceholderData;
  const plan = current && !preview.isError ? preview.data : undefined;
  const job = request && plan && !plan.error && { ...request, algorithms: plan.algorithms };
  const error = current ? preview.error : null;
  return (
    <>
      <Stack gap="xs" aria-live="polite">
        {!plan && !error && (
          <Text size="sm" c="dimmed">
            {request ? "Counting the runs…" : hint}
          </Text>
        )}
        <Failure error={error} retry={isRefusal(error) ? undefined : () => void preview.refetch()} />
        {request &&
          plan &&
          (plan.error ? (
            <Notice color="red">{message(plan.error)}</Notice>
          ) : (
            <Runs plan={plan} boards={request.boards} />
          ))}
        {plan && <LeftOut leftOut={plan.leftOut} />}
      </Stack>
      {JSON.stringify(submit.variables) === JSON.stringify(job) && <Failure error={submit.error} />}
      <Button
        disabled={!job}
        loading={submit.isPending}
        onClick={() => {
          if (job) submit.mutate(job, { onSuccess: openJob });
        }}
      >
        {job ? `Submit ${plural(plan.runs, "run")}` : "Submit"}
      </Button>
    </>
  );
}

function roughly(seconds: number): string {
  if (seconds < 90) return plural(Math.ceil(seconds), "second");
  return seconds < 90 * 60
    ? plural(Math.round(seconds / 60), "minute")
    : plural(Math.round(seconds / 3600), "hour");
}

function Runs({ plan, boards }: { plan: Preview; boards: string[] }) {
  const boardName = useBoardName();
  const unused = boards.filter((board) => !plan.runs_by_board[board]).map(boardName);
  return (
    <>
      <Text size="xl" fw={600}>
        {plural(plan.runs, "run")}
      </Text>
      <Facts
        facts={Object.fromEntries(
          Object.entries(plan.runs_by_board).map(([board, runs]) => [boardName(board), count(runs)]),
        )}
      />
      <Text size="sm" c="dimmed">
        Roughly {roughly(plan.seconds)} of work for the busiest board type, plus any time in the queue.
      </Text>
      {unused.length > 0 && <Notice>None of your choices runs on {unused.join(", ")}.</Notice>}
      {plan.offline.map(({ board, runs, reason }) => (
        <Notice key={board}>
          {plural(runs, "run")} would wait: {reason}
        </Notice>
      ))}
    </>
  );
}

function LeftOut({ leftOut }: Pick<Preview, "leftOut">) {
  const known = useCatalog().data?.algorithms;
  if (leftOut.length === 0) return null;
  const names = leftOut.map(
    ({ algorithm }) => known?.find(({ slug }) => slug === algorithm)?.name ?? algorithm,
  );
  return (
    <Notice>
      Left out, because your choices do not suit {names.length === 1 ? "it" : "them"}:{" "}
      <SomeNames names={names} />
      <details>
        <summary>Reasons</summary>
        <List size="xs" mah="30vh" className="scroll" tabIndex={0}>
          {leftOut.map(({ algorithm, reason }) => (
            <List.Item key={algorithm}>{reason}</List.Item>
          ))}
        </List>
      </details>
    </Notice>
  );
}
