import { Button, Grid, Stack, TextInput } from "@mantine/core";
import { useEffect, useRef } from "react";

import { useRefetchOn } from "@/api/hooks";
import type { Board, Catalog } from "@/api/types";
import { useRole } from "@/features/auth/queries";
import { useBoards } from "@/features/boards/queries";
import { useCatalog } from "@/features/catalog/queries";
import { useRememberSource, useSource } from "@/features/sources/queries";
import { Page, Section } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { useUrlForm } from "@/ui/useUrlState";

import { draftOf, searchOf } from "./address";
import { applicable, choicesFor, type Draft, mistakesIn, requestOf, unitIsGone, unitKey } from "./draft";
import { AlgorithmFields, BoardFields, DetailFields } from "./fields";
import { Summary } from "./Summary";

export function NewJobPage() {
  const catalog = useCatalog();
  const boards = useBoards();
  const maySubmit = useRole("member");
  return (
    <Page title="New job" about="One run for each algorithm, implementation, option, key size and board.">
      {maySubmit ? (
        <Loaded query={catalog}>
          {(catalog) => (
            <Loaded query={boards}>{({ items }) => <FormInUrl catalog={catalog} units={items} />}</Loaded>
          )}
        </Loaded>
      ) : (
        <Empty title="Viewers cannot submit jobs">An admin can make you a member.</Empty>
      )}
    </Page>
  );
}

interface Known {
  catalog: Catalog;
  units: Board[];
}

function FormInUrl(known: Known) {
  const [search, setSearch] = useUrlForm();
  const source = useSource(search.source ? Number(search.source) : undefined);
  const rememberSource = useRememberSource();
  const save = (draft: Draft) => {
    if (draft.source && draft.source.id !== source.data?.id) rememberSource(draft.source);
    setSearch(searchOf(draft));
  };
  const named = search.source ? source.data : null;
  const typed = named === undefined ? undefined : draftOf(search, named, known.catalog);
  // An upload ends long after it began, and must not undo what was typed meanwhile.
  const latest = useRef(typed);
  useEffect(() => {
    latest.current = typed;
  });
  return (
    <>
      {search.source && <Loaded query={source}>{() => null}</Loaded>}
      {typed ? (
        <JobForm
          {...known}
          typed={typed}
          onChange={(change) => save({ ...typed, ...latest.current, ...change })}
        />
      ) : (
        source.error && (
          <Button
            variant="default"
            me="auto"
            onClick={() => setSearch({ ...search, source: "", algorithm: "" })}
          >
            Run something else
          </Button>
        )
      )}
    </>
  );
}

function hintFor(draft: Draft, units: Board[]): string {
  if (unitIsGone(draft, units)) return `There is no board ${draft.where}. Choose another under “Run on”.`;
  const mistake = Object.values(mistakesIn(draft)).find(Boolean);
  if (mistake) return mistake;
  if (draft.source || draft.algorithms.length > 0) return "Choose at least one board.";
  const placed = draft.boards.length > 0 || units.some((unit) => unitKey(unit) === draft.where);
  return placed ? "Choose at least one algorithm." : "Choose at least one algorithm and one board.";
}

/** Changes when a board comes or goes, but not when it takes a run. */
function availability(units: Board[]): string {
  return JSON.stringify(
    units.map((one) => [one.id, one.state === "offline", one.mode, one.health, one.takes_uploads]),
  );
}

interface FormProps extends Known {
  typed: Draft;
  onChange: (change: Partial<Draft>) => void;
}

function JobForm({ catalog, units, typed, onChange }: FormProps) {
  useRefetchOn("preview", availability(units));
  const choices = choicesFor(typed, catalog);
  const draft = applicable(typed, choices);
  const fields = { draft, onChange };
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
              onChange={(event) => onChange({ name: event.target.value })}
            />
            <Summary request={requestOf(draft, choices, units)} hint={hintFor(draft, units)} />
          </Section>
        </div>
      </Grid.Col>
    </Grid>
  );
}
