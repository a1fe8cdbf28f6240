import type { ReactNode } from "react";

import type { Schemas } from "@/api/types";
import { BasisTag } from "@/features/catalog/BasisTag";
import { boardOf } from "@/features/catalog/kinds";
import { plural } from "@/lib/format";
import { DataTable } from "@/ui/DataTable";
import { JobLink } from "@/ui/links";
import { Section } from "@/ui/Page";
import { Tag } from "@/ui/tags";

import { type Commit, commitName, figureName } from "./history";
import { BaselineName, checkName, costOf, FindingTag, NO_DETAILS, StatusTag } from "./verdict";

type Verdict = Schemas["CommitVerdict"];

interface Row {
  commit: Commit;
  verdict?: Verdict;
}

const ofVerdict = (cell: (verdict: Verdict) => ReactNode) => (row: Row) => row.verdict && cell(row.verdict);

export function Commits({ commits }: { commits: Commit[] }) {
  const rows = [...commits]
    .reverse()
    .flatMap((commit): Row[] =>
      commit.verdicts.length ? commit.verdicts.map((verdict) => ({ commit, verdict })) : [{ commit }],
    );
  return (
    <Section title="Commits" about="Each commit’s verdict, and its cost against its baseline. Newest first.">
      <DataTable
        label="Table of commits"
        rows={rows}
        atFirst={8}
        columns={[
          {
            title: "Commit",
            cell: ({ commit, verdict }) => (
              <>
                <JobLink id={verdict?.job ?? commit.job}>{commitName(commit)}</JobLink>
                {commit.hidden_before > 0 && (
                  <div className="quiet">after {plural(commit.hidden_before, "hidden commit")}</div>
                )}
              </>
            ),
          },
          {
            title: "Gate",
            cell: ({ verdict }) =>
              verdict ? (
                <>
                  <StatusTag result={verdict} />{" "}
                  {verdict.gate !== "default" && <span className="anywhere">{verdict.gate}</span>}
                </>
              ) : (
                <Tag tone="quiet">not judged</Tag>
              ),
          },
          {
            title: "Baseline",
            minWidth: "8rem",
            cell: ofVerdict((verdict) => (
              <span className="anywhere">
                <BaselineName result={verdict} />
              </span>
            )),
          },
          { title: "Largest changes", minWidth: "14rem", cell: ofVerdict((one) => <Costs verdict={one} />) },
          { title: "Findings", minWidth: "16rem", cell: ofVerdict((one) => <Findings verdict={one} />) },
        ]}
      />
    </Section>
  );
}

function Costs({ verdict: { costs, baseline } }: { verdict: Verdict }) {
  if (costs.length === 0) return baseline && <span className="quiet">none</span>;
  return costs.map((check) => (
    <div key={check.metric} title={check.benchmark}>
      <span className="nowrap">{costOf(check)}</span> <span className="quiet">{figureName(check)}</span>{" "}
      <BasisTag basis={check.basis ?? null} board={boardOf(check.benchmark)} />
    </div>
  ));
}

function Findings({ verdict: { summary, checks } }: { verdict: Verdict }) {
  return (
    <div className="anywhere" style={{ maxWidth: 440 }}>
      {summary ?? <span className="quiet">{NO_DETAILS}</span>}
      {checks.map((check, at) => (
        <div key={at}>
          <FindingTag check={check} />{" "}
          <span className="quiet">
            {checkName(check)}
            {check.detail && ` (${check.detail})`}
          </span>
        </div>
      ))}
    </div>
  );
}
