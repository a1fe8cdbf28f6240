import { Button, Grid, Stack, Text, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useMemo, useState } from "react";

import type { Catalog, JobRequest, Source } from "@/api/types";
import { useRole } from "@/features/auth/queries";
import { useBoards } from "@/features/boards/queries";
import { useBoardName, useCatalog } from "@/features/catalog/queries";
import { useJobPreview, useSubmitJob } from "@/features/jobs/queries";
import { useSource } from "@/features/sources/queries";
import { count, plural, message } from "@/lib/format";
import { useOpenJob } from "@/ui/links";
import { Page, Section } from "@/ui/Page";
import { Empty, Failure, Loaded, Notice } from "@/ui/states";
import { Facts } from "@/ui/text";
import { useUrlState } from "@/ui/useUrlState";

import { applicable, choicesFor, type Draft, EMPTY_DRAFT, mistakesIn, requestOf, withSource } from "./draft";
import { AlgorithmFields, BoardFields, DetailFields } from "./fields";

export function NewJobPage() {
  const catalog = useCatalog();
  const [search] = useUrlState();
  const source = useSource(search.source ? Number(search.source) : undefined);
  const maySubmit = useRole("member");
  return (
    <Page title="New job" about="One run for each algorithm, implementation, option, key size and board.">
      {maySubmit ? (
        <Loaded query={catalog}>
          {(catalog) => (
            <Loaded query={source}>
              {(source) => <JobForm key={source?.id} catalog={catalog} source={source} />}
            </Loaded>
          )}
        </Loaded>
      ) : (
        <Empty title="Viewers cannot submit jobs">An admin can make you a member.</Empty>
      )}
    </Page>
  );
}

function JobForm({ catalog, source }: { catalog: Catalog; source: Source | null }) {
  const [typed, setTyped] = useState({ ...EMPTY_DRAFT, ...(source && withSource(source)) });
  const units = useBoards().data?.items ?? [];
  const choices = choicesFor(typed, catalog);
  const draft = applicable(typed, choices);
  const fields = { draft, onChange: (change: Partial<Draft>) => setTyped((old) => ({ ...old, ...change })) };
  return (
    <Grid>
      <Grid.Col span={{ base: 12, md: 8.5 }}>
        <Stack>
          <AlgorithmFields {...fields} catalog={catalog} />
          <BoardFields {...fields} catalog={catalog} units={units} />
          <DetailFields {...fields} choices={choices} />
        </Stack>
      </Grid.Col>
      <Grid.Col span={{ base: 12, md: 3.5 }}>
        <div style={{ position: "sticky", top: 16 }}>
          <Section title="Summary">
            <TextInput
              label="Name"
              placeholder="Optional"
              maxLength={200}
              value={draft.name}
              onChange={(event) => fields.onChange({ name: event.target.value })}
            />
            <Summary
              request={requestOf(draft, choices, units)}
              hint={
                Object.values(mistakesIn(draft)).find(Boolean) ??
                (draft.source ? "Choose at least one board." : "Choose at least one algorithm and one board.")
              }
            />
          </Section>
        </div>
      </Grid.Col>
    </Grid>
  );
}

function roughly(seconds: number): string {
  if (seconds < 90) return plural(Math.ceil(seconds), "second");
  return seconds < 90 * 60
    ? plural(Math.round(seconds / 60), "minute")
    : plural(Math.round(seconds / 3600), "hour");
}

function Summary({ request, hint }: { request: JobRequest | null; hint: string }) {
  const wanted = JSON.stringify(request && { ...request, name: null });
  const [settled] = useDebouncedValue(wanted, 200);
  const preview = useJobPreview(useMemo(() => JSON.parse(settled) as JobRequest | null, [settled]));
  const submit = useSubmitJob();
  const openJob = useOpenJob();
  const boardName = useBoardName();

  const plan = request && preview.data;
  const current = settled === wanted && !preview.isPlaceholderData;
  const ready = plan && current && !plan.error;
  return (
    <>
      <Stack gap="xs" aria-live="polite">
        {!request && (
          <Text size="sm" c="dimmed">
            {hint}
          </Text>
        )}
        {request && <Failure error={preview.error} />}
        {plan &&
          (plan.error ? (
            <Notice color="red">{message(plan.error)}</Notice>
          ) : (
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
                Roughly {roughly(plan.seconds)} of work for the busiest board type, waiting left out.
              </Text>
              {plan.offline.map(({ board, runs, reason }) => (
                <Notice key={board}>
                  {plural(runs, "run")} would wait: {reason}
                </Notice>
              ))}
            </>
          ))}
      </Stack>
      <Failure error={submit.error} />
      <Button
        disabled={!ready}
        loading={submit.isPending}
        onClick={() => {
          if (request) submit.mutate(request, { onSuccess: openJob });
        }}
      >
        {ready ? `Submit ${plural(plan.runs, "run")}` : "Submit"}
      </Button>
    </>
  );
}
