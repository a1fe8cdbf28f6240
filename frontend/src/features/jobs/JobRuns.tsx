import { Group, NativeSelect, Text } from "@mantine/core";

import { useRefetchOn } from "@/api/hooks";
import type { Run, Schemas } from "@/api/types";
import { BasisTag } from "@/features/catalog/BasisTag";
import { useBoardName } from "@/features/catalog/queries";
import { SecurityTag } from "@/features/catalog/SecurityTag";
import { useRuns } from "@/features/runs/queries";
import { RunState } from "@/features/runs/RunState";
import * as format from "@/lib/format";
import { keysOf } from "@/lib/lists";
import { oneOf, pageOf } from "@/lib/search";
import { DataTable } from "@/ui/DataTable";
import { RunLink } from "@/ui/links";
import { Pager } from "@/ui/Pager";
import { Empty, Loaded } from "@/ui/states";
import { OUTCOME_TONES } from "@/ui/tags";
import { useUrlState } from "@/ui/useUrlState";

/** The measurement that stands for a run in a list. */
function headline({ measurements }: Run) {
  return measurements.find(({ operation }) => !operation.endsWith("setup")) ?? measurements[0];
}

export function JobRuns({ job }: { job: Schemas["JobProgress"] }) {
  const [search, change] = useUrlState();
  const outcome = oneOf(search.outcome, keysOf(OUTCOME_TONES));
  const runs = useRuns(job.id, pageOf(search), outcome);
  const boardName = useBoardName();
  useRefetchOn("runs", [job.finished_runs, ...job.active.map((run) => `${run.id}${run.state}`)].join());
  const outcomes = keysOf(OUTCOME_TONES).filter((one) => job.outcomes[one] || one === outcome);

  return (
    <>
      {(outcomes.length > 1 || outcome) && (
        <Group>
          <NativeSelect
            size="xs"
            aria-label="Outcome"
            value={outcome ?? ""}
            data={[
              { value: "", label: "Every outcome" },
              ...outcomes.map((value) => ({ value, label: format.words(value) })),
            ]}
            onChange={(event) => change({ outcome: event.target.value, page: "" })}
          />
        </Group>
      )}
      <Loaded query={runs}>
        {(page) =>
          page.total === 0 ? (
            <Empty title="No run has this outcome" />
          ) : (
            <>
              <DataTable
                label="Runs"
                rows={page.items}
                rowKey={(run) => run.id}
                columns={[
                  {
                    title: "Run",
                    minWidth: "9rem",
                    cell: (run) => (
                      <>
                        <RunLink id={run.id}>{run.label}</RunLink> <SecurityTag {...run.security} />
                      </>
                    ),
                  },
                  {
                    title: "Board",
                    kind: "nowrap",
                    cell: (run) => (
                      <>
                        {boardName(run.board)} <BasisTag basis={run.basis} board={run.board} />
                      </>
                    ),
                  },
                  {
                    title: "State",
                    cell: (run) => (
                      <>
                        <RunState run={run} progress={job.active.find(({ id }) => id === run.id)?.progress} />
                        {run.outcome !== "cancelled" && (
                          <Text size="xs" c="dimmed" maw={360} lineClamp={4} className="anywhere">
                            {run.reason && format.reason(run.outcome, run.reason)}
                          </Text>
                        )}
                      </>
                    ),
                  },
                  {
                    title: "Operation",
                    kind: "nowrap",
                    cell: (run) => format.optional(headline(run), format.task),
                  },
                  {
                    title: "Cycles",
                    kind: "number",
                    cell: (run) => format.optional(headline(run)?.cycles, format.count),
                  },
                  {
                    title: "Time",
                    kind: "number",
                    cell: (run) => format.optional(headline(run)?.seconds, format.seconds),
                  },
                  {
                    title: "RAM",
                    kind: "number",
                    cell: (run) =>
                      format.optional(run.outcome === "passed" ? run.ram_bytes : null, format.bytes),
                  },
                  {
                    title: "Flash",
                    kind: "number",
                    cell: (run) => format.optional(run.basis && run.flash_bytes, format.bytes),
                  },
                ]}
              />
              <Pager page={page} />
            </>
          )
        }
      </Loaded>
    </>
  );
}
