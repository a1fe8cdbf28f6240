// What the inspector found out about a run's image.
import { List, Text } from "@mantine/core";

import type { Leak, Run } from "@/api/types";
import * as format from "@/lib/format";
import { DataTable } from "@/ui/DataTable";
import { Section } from "@/ui/Page";
import { Tag } from "@/ui/tags";

const KINDS: Record<Leak["kind"], string> = {
  branch: "Branch",
  address: "Address",
  duration: "Instruction time",
};

export function Leaks({ run: { leaks, timing_neutral, outcome, measurements } }: { run: Run }) {
  if (outcome !== "passed") return null;
  return (
    <Section
      title="Timing leaks"
      about="Where a secret decides a branch, an address or how long an instruction takes, on this board."
      actions={
        <Tag tone={leaks === null ? "quiet" : leaks.length > 0 ? "warn" : "good"}>
          {format.leaks(leaks && leaks.map(({ kind }) => kind))}
        </Tag>
      }
    >
      {leaks === null && (
        <Text size="sm" c="dimmed">
          Leaks are not assessed on the host, in key generation, or in runs that an older version made.
        </Text>
      )}
      {leaks?.length === 0 && (
        <Text size="sm">
          No secret was seen to change the time that this code takes here.
          {measurements.some(({ timing }) => timing === "varies") &&
            " Its samples differ, so public data such as the IV does."}{" "}
          Power and radiation are not examined.
        </Text>
      )}
      {leaks && leaks.length > 0 && <Lines label="Leaks" leaks={leaks} />}
      {timing_neutral.length > 0 && (
        <details>
          <summary>Secrets decide these too, but they take equal time on this board</summary>
          <Text size="xs" c="dimmed">
            Both paths of such a branch take the same cycles, and an address costs no time without a cache.
          </Text>
          <Lines label="Equal in time" leaks={timing_neutral} />
        </details>
      )}
    </Section>
  );
}

function Lines({ label, leaks }: { label: string; leaks: Leak[] }) {
  return (
    <DataTable<Leak>
      label={label}
      rows={leaks}
      atFirst={10}
      columns={[
        { title: "Kind", kind: "nowrap", cell: ({ kind }) => KINDS[kind] },
        { title: "Secret", cell: ({ secret }) => secret },
        { title: "Operation", kind: "nowrap", cell: ({ operation }) => format.words(operation) },
        {
          title: "Where",
          minWidth: "12rem",
          cell: (leak) => (
            <>
              <code className="anywhere">{leak.function}</code>
              <Text size="xs" c="dimmed" className="anywhere">
                {leak.file && `${leak.file}:${String(leak.line)}`}
                {leak.via && `, by way of ${leak.via}`}
              </Text>
            </>
          ),
        },
        {
          title: "Line",
          minWidth: "16rem",
          cell: ({ code }) => (code ? <code className="anywhere">{code}</code> : format.NO_FIGURE),
        },
      ]}
    />
  );
}

export function Checked({ run: { checked, outcome } }: { run: Run }) {
  if (outcome !== "passed") return null;
  const promises = Object.entries(checked);
  return (
    <Section
      title="What was checked"
      about="Beyond the outputs of the timed calls, on this board's own code."
    >
      {promises.length > 0 ? (
        <List size="sm" aria-label="Promises" style={{ columnWidth: "22rem" }}>
          {promises.map(([name, text]) => (
            <List.Item key={name}>{format.sentence(text)}</List.Item>
          ))}
        </List>
      ) : (
        <Text size="sm" c="dimmed">
          Nothing more.
        </Text>
      )}
    </Section>
  );
}
