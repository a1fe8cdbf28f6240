import { Text } from "@mantine/core";

import type { Measurement, Run } from "@/api/types";
import { BasisTag } from "@/features/catalog/BasisTag";
import * as format from "@/lib/format";
import { unique } from "@/lib/lists";
import { DataTable } from "@/ui/DataTable";
import { Section } from "@/ui/Page";
import { Tag } from "@/ui/tags";

function perByte({ cycles, workload: { bytes } }: Measurement): number | null {
  return cycles !== null && typeof bytes === "number" && bytes > 0 ? cycles / bytes : null;
}

function Time({ measurement: { seconds, cycles, spread, retries } }: { measurement: Measurement }) {
  const time = (value: number) => format.seconds(cycles ? (value * seconds) / cycles : value);
  return (
    <>
      {format.seconds(seconds)}
      {retries && (
        <Text size="xs" c="dimmed">
          mean {time(spread.mean)}, worst {time(spread.maximum)}
        </Text>
      )}
    </>
  );
}

export function Measurements({ run }: { run: Run }) {
  const counters = unique(run.measurements.flatMap((one) => Object.keys(one.counters)));
  const counted = run.measurements.some((one) => one.cycles !== null);
  return (
    <Section
      title="Measurements"
      actions={<BasisTag basis={run.basis} board={run.board} />}
      about={`Medians of one call.${counted ? "" : " This board gives time only, and no cycle count."}`}
    >
      <DataTable<Measurement>
        label="Measurements"
        rows={run.measurements}
        columns={[
          { title: "Operation", kind: "nowrap", cell: (one) => format.words(one.operation) },
          {
            title: "Workload",
            cell: (one) => (
              <>
                {format.workload(one.workload) || format.NO_FIGURE}
                {one.chunk_bytes ? ` in chunks of ${format.bytes(one.chunk_bytes)}` : ""}
                <Text size="xs" c="dimmed">
                  {one.note}
                </Text>
              </>
            ),
          },
          { title: "Cycles", kind: "number", cell: (one) => format.optional(one.cycles, format.count) },
          {
            title: "Cycles per byte",
            kind: "number",
            cell: (one) => format.optional(perByte(one), format.decimal),
          },
          { title: "Time", kind: "number", cell: (one) => <Time measurement={one} /> },
          ...counters.map((name) => ({
            title: format.sentence(name.replaceAll("_", " ")),
            kind: "number" as const,
            cell: (one: Measurement) => format.optional(one.counters[name], format.count),
          })),
          { title: "Stack", kind: "number", cell: (one) => format.optional(one.stack_bytes, format.bytes) },
          {
            title: "Samples",
            kind: "nowrap",
            cell: (one) =>
              one.retries ? (
                `${format.count(one.samples)}; it tries until it succeeds`
              ) : one.timing === "varies" ? (
                <Tag tone="warn">timing varies with the data</Tag>
              ) : (
                `${format.count(one.samples)}${one.timing === "no-variation" ? ", all equal" : ""}`
              ),
          },
        ]}
      />
    </Section>
  );
}
