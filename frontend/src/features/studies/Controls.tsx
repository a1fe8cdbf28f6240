import { Button, Group, NativeSelect, Text } from "@mantine/core";
import { useState } from "react";

import type { Job } from "@/api/types";
import { useRole } from "@/features/auth/queries";
import { JobBar } from "@/features/jobs/parts";
import { useJobs, useLiveJob } from "@/features/jobs/queries";
import { useSources } from "@/features/sources/queries";
import { plural, message } from "@/lib/format";
import { JobLink } from "@/ui/links";
import { Failure, Notice } from "@/ui/states";
import { useUrlState } from "@/ui/useUrlState";

import { type Report, useRunStudy, type View, type Which } from "./queries";

const HARDWARE = [
  { value: "", label: "Any" },
  { value: "emulated", label: "Emulated" },
  { value: "real", label: "Real" },
];

interface Props {
  which: Which;
  report: Report;
  view: View;
}

export function Controls({ which, report, view }: Props) {
  const [, change] = useUrlState();
  const signedIn = useRole("viewer");
  const mayRun = useRole("member");
  return (
    <Group align="flex-end" gap="xs">
      <NativeSelect
        label="Boards"
        size="xs"
        data={HARDWARE}
        value={view.basis ?? ""}
        onChange={({ target }) => change({ basis: target.value })}
      />
      {signedIn && <SourceSelect digest={view.source} onChange={(source) => change({ source })} />}
      {mayRun && <Runner which={which} report={report} view={view} />}
    </Group>
  );
}

function Runner({ which, report, view }: Props) {
  const [replaces, setReplaces] = useState(report.algorithms[0]);
  const run = useRunStudy(which);
  const underWay = useJobs(1, true).data?.items.findLast(
    ({ name, finished_at }) => !finished_at && name.startsWith(`Study ${report.name},`),
  );

  const button = (size: "quick" | "full") => (
    <Button
      size="xs"
      variant={size === "quick" ? "filled" : "default"}
      title={`Roughly ${plural(Math.ceil((report.jobs[size]?.seconds ?? 0) / 60), "minute")} on emulated boards`}
      disabled={underWay !== undefined}
      loading={run.isPending && run.variables.size === size}
      onClick={() =>
        run.mutate({
          size,
          boards: [],
          basis: view.basis ?? "emulated",
          source: view.source,
          replaces: view.source && replaces,
        })
      }
    >
      Run {size}: {plural(report.jobs[size]?.runs ?? 0, "run")}
    </Button>
  );
  return (
    <>
      {view.source && (
        <NativeSelect
          label="To run in place of"
          size="xs"
          data={report.algorithms}
          value={replaces}
          onChange={({ target }) => setReplaces(target.value)}
        />
      )}
      {button("quick")}
      {button("full")}
      {underWay && <Running key={underWay.id} job={underWay} />}
      {run.error && (
        <div style={{ width: "100%" }}>
          <Failure error={run.error} />
        </div>
      )}
    </>
  );
}

function SourceSelect({ digest, onChange }: { digest?: string; onChange: (digest: string) => void }) {
  const names = new Map(useSources(1).data?.items.map((source) => [source.digest, source.name]));
  if (digest && !names.has(digest)) names.set(digest, "A source");
  const choices = [...names].map(([value, name]) => ({ value, label: `${name} (${value.slice(0, 7)})` }));
  if (choices.length === 0) return null;
  return (
    <NativeSelect
      label="Code"
      size="xs"
      maw={240}
      data={[{ value: "", label: "The library" }, ...choices]}
      value={digest ?? ""}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}

function Running({ job }: { job: Job }) {
  const live = useLiveJob(job.id).data;
  return (
    <>
      <Group gap="xs" wrap="nowrap" h={30} flex="0 1 24rem">
        <Text size="sm" className="nowrap">
          Running as <JobLink id={job.id} />
        </Text>
        <div style={{ flex: 1 }}>
          <JobBar job={live ?? job} />
        </div>
      </Group>
      {live?.waiting
        .filter((wait) => wait.blocked)
        .map((wait) => (
          <div key={wait.reason} style={{ width: "100%" }}>
            <Notice>{message(wait.reason)}.</Notice>
          </div>
        ))}
    </>
  );
}
