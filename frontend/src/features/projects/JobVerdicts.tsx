import { Text } from "@mantine/core";

import type { Job } from "@/api/types";
import { BasisTag } from "@/features/catalog/BasisTag";
import { boardOf } from "@/features/catalog/kinds";
import { count, optional } from "@/lib/format";
import { DataTable } from "@/ui/DataTable";
import { Section } from "@/ui/Page";
import { Failure, Notice } from "@/ui/states";
import { MarkTag } from "@/ui/tags";

import { type Check, figureName, type GateResult, METRICS } from "./history";
import { useVerdicts } from "./queries";
import { BaselineName, costOf, FindingTag, NO_DETAILS, StatusTag } from "./verdict";

/** Nothing for a job that no gate has judged. */
export function JobVerdicts({ job }: { job: Job }) {
  const { data, error } = useVerdicts(job);
  return (
    <>
      <Failure error={error} />
      {data?.items.map((result) => (
        <Verdict key={result.gate} result={result} />
      ))}
    </>
  );
}

const amount = (field: "value" | "baseline" | "budget") => (check: Check) =>
  check.metric && optional(check[field], METRICS[check.metric].show);

function Verdict({ result }: { result: GateResult }) {
  const { gate, summary, checks, total_checks } = result;
  const title = gate === "default" ? "Gate" : `Gate ${gate}`;
  return (
    <Section title={title} actions={<StatusTag result={result} />}>
      <Text size="sm" className="anywhere">
        {summary === null ? (
          NO_DETAILS
        ) : (
          <>
            {summary}. Baseline: <BaselineName result={result} />.
          </>
        )}
      </Text>
      {result.warnings.map((warning, at) => (
        <Notice key={at}>{warning}</Notice>
      ))}
      {checks.length > 0 && (
        <DataTable
          label={`Checks: ${title}`}
          rows={checks}
          atFirst={8}
          columns={[
            {
              title: "Benchmark",
              minWidth: "12rem",
              cell: (check) => (
                <>
                  <span className="anywhere">{check.benchmark}</span>{" "}
                  <BasisTag basis={check.basis ?? null} board={boardOf(check.benchmark)} />{" "}
                  {check.unverified && <MarkTag mark="unverified" />}
                </>
              ),
            },
            { title: "Figure", cell: figureName },
            { title: "Now", kind: "number", cell: amount("value") },
            { title: "Baseline", kind: "number", cell: amount("baseline") },
            { title: "Change", kind: "number", cell: costOf },
            { title: "Budget", kind: "number", cell: amount("budget") },
            {
              title: "Finding",
              minWidth: "14rem",
              cell: (check) => (
                <div className="anywhere" style={{ maxWidth: 360 }}>
                  <FindingTag check={check} /> <span className="quiet">{check.detail}</span>
                </div>
              ),
            },
          ]}
        />
      )}
      {!result.baseline_hidden && checks.length < total_checks && (
        <Text size="xs" c="dimmed">
          These are the {count(checks.length)} that matter most, of {count(total_checks)} checks.
        </Text>
      )}
    </Section>
  );
}
