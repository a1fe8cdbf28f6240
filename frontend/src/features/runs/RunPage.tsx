import { Group, SimpleGrid, Text } from "@mantine/core";
import { Fragment } from "react";

import type { RunDetail } from "@/api/types";
import { useUser } from "@/features/auth/queries";
import { BasisExplained } from "@/features/catalog/BasisTag";
import { useBoardTypes, useCatalog } from "@/features/catalog/queries";
import { SecurityTag } from "@/features/catalog/SecurityTag";
import * as format from "@/lib/format";
import { JobLink } from "@/ui/links";
import { Page, Section } from "@/ui/Page";
import { Loaded, Notice } from "@/ui/states";
import { LimitTags, MARKS, OUTCOME_TONES } from "@/ui/tags";
import { Facts, Log } from "@/ui/text";
import { usePathPart } from "@/ui/useUrlState";

import { Checked, Leaks } from "./Findings";
import { Footprint } from "./Footprint";
import { Measurements } from "./Measurements";
import { Profile } from "./Profile";
import { useRun } from "./queries";
import { RunState } from "./RunState";
import { Samples } from "./Samples";
import { Symbols } from "./Symbols";

export function RunPage() {
  const query = useRun(Number(usePathPart("id")));
  const run = query.data;
  const board = useBoardTypes()(run?.board ?? "");
  const algorithm = useCatalog().data?.algorithms.find(({ slug }) => slug === run?.algorithm);
  return (
    <Page
      title={run ? `${run.label} on ${board?.name ?? run.board}` : "Run"}
      about={
        run && (
          <>
            Run {run.id} of <JobLink id={run.job_id} />. {algorithm?.summary}
          </>
        )
      }
    >
      <Loaded query={query}>
        {(run) => (
          <>
            <Group gap="xs">
              <RunState run={run} />
              <SecurityTag {...run.security} />
              <LimitTags limits={run.limits} />
              {run.basis && (
                <Text size="xs" c="dimmed">
                  <BasisExplained basis={run.basis} board={run.board} />
                </Text>
              )}
            </Group>
            {run.reason && run.outcome && (
              <Notice color={OUTCOME_TONES[run.outcome] === "bad" ? "red" : "yellow"}>
                {format.message(run.reason)}
              </Notice>
            )}
            {run.security.status !== "sound" && (
              <Text size="sm">
                <b>Why it is marked {run.security.status}:</b> {run.security.reason}
              </Text>
            )}
            {run.unverified && <Notice>{MARKS.unverified}</Notice>}
            {run.setbacks.map(({ at, unit, reason }) => (
              <Notice key={at}>
                Lab fault on {unit ?? "the builder"}, {format.dateTime(at)}: {reason}
              </Notice>
            ))}
            {run.measurements.length > 0 && <Measurements run={run} />}
            <Leaks run={run} />
            <SimpleGrid cols={{ base: 1, md: 2 }}>
              <Samples run={run} />
              <Footprint run={run} board={board} />
            </SimpleGrid>
            <Checked run={run} />
            <Profile run={run} />
            <Symbols run={run} />
            <Provenance run={run} />
            {run.pruned && (
              <Text size="sm">This server prunes old images and logs, so this run has none.</Text>
            )}
            {!run.pruned && <Logs run={run} flasher={board?.flasher} />}
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Logs({ run, flasher }: { run: RunDetail; flasher: string | null | undefined }) {
  // The compiler's errors follow its long commands, and no board was used.
  if (run.outcome === "build-failed") return <LogSection title="Build log" text={run.build_log} atEnd />;
  return (
    <SimpleGrid cols={{ base: 1, md: 2 }}>
      <LogSection title="Build log" text={run.build_log} />
      <LogSection title={`${flasher ?? "Board"} log`} text={run.board_log} />
    </SimpleGrid>
  );
}

function LogSection({ title, text, atEnd }: { title: string; text: string; atEnd?: boolean }) {
  return (
    <Section title={title}>
      {text ? (
        <Log label={`Text of the ${title}`} atEnd={atEnd}>
          {text}
        </Log>
      ) : (
        <Text size="sm" c="dimmed">
          Nothing was logged.
        </Text>
      )}
    </Section>
  );
}

function Provenance({ run }: { run: RunDetail }) {
  const { build } = run;
  const user = useUser();
  return (
    <Section
      title="Provenance"
      actions={
        user &&
        !run.pruned &&
        build?.image_digest && (
          <a href={`/api/v1/runs/${run.id}/image`} download>
            Download the image
          </a>
        )
      }
    >
      <SimpleGrid cols={{ base: 1, md: 2 }}>
        <Facts
          facts={{
            Board: run.unit && `${run.unit}, in lab ${run.lab ?? format.NO_FIGURE}`,
            CPU: run.cpu && (run.clock_hz ? `${run.cpu} at ${format.hertz(run.clock_hz)}` : run.cpu),
            Basis: run.basis,
            Citation: run.credit?.citation,
            Check: run.check,
            Inputs: `${format.plural(run.spec.samples, "sample")}, seed ${run.seed}`,
            Attempts: run.attempts > 1 && run.attempts,
            Finished: run.finished_at && format.dateTime(run.finished_at),
            "On the board":
              run.started_at && run.finished_at && format.duration(run.started_at, run.finished_at),
          }}
        />
        {build && (
          <div>
            <Facts
              facts={{
                Compiler: `${build.compiler}, for ${build.target}`,
                Flags: build.flags.map((flag, at) => (
                  <Fragment key={at}>
                    <code style={{ display: "inline-block" }}>{flag}</code>{" "}
                  </Fragment>
                )),
                Language: format.sentence(build.language),
                "Source SHA-256": <code>{build.source_digest}</code>,
                "Image SHA-256": build.image_digest && <code>{build.image_digest}</code>,
              }}
            />
          </div>
        )}
      </SimpleGrid>
    </Section>
  );
}
