import { Select } from "@mantine/core";
import { useState } from "react";

import type { Measurement, Run } from "@/api/types";
import * as format from "@/lib/format";
import { DataTable } from "@/ui/DataTable";
import { Section } from "@/ui/Page";

const titleOf = ({ operation, workload }: Measurement) =>
  [format.words(operation), format.workload(workload)].filter(Boolean).join(", ");

export function Profile({ run }: { run: Run }) {
  const [chosen, setChosen] = useState<string | null>(null);
  const profiled = run.measurements.filter((one) => Object.keys(one.profile).length > 0);
  const slowest = [...profiled].sort((a, b) => (b.cycles ?? 0) - (a.cycles ?? 0))[0];
  const shown = profiled.find((one) => titleOf(one) === chosen) ?? slowest;
  if (!shown) return null;
  return (
    <Section
      title="Cycles by function"
      about="Of the median sample. What the compiler inlined counts with its caller."
      actions={
        <Select
          size="xs"
          w={260}
          aria-label="Profiled operation"
          allowDeselect={false}
          data={profiled.map(titleOf)}
          value={titleOf(shown)}
          onChange={setChosen}
        />
      }
    >
      <DataTable
        label="Profile"
        rows={Object.entries(shown.profile).sort(([, a], [, b]) => b - a)}
        atFirst={10}
        columns={[
          { title: "Function", cell: ([name]) => <code className="anywhere">{name}</code> },
          { title: "Cycles", kind: "number", cell: ([, cycles]) => format.count(cycles) },
          { title: "Share", kind: "number", cell: ([, cycles]) => format.percent(cycles, shown.cycles ?? 1) },
        ]}
      />
    </Section>
  );
}
