import type { Schemas } from "@/api/types";
import { AlgorithmLabel } from "@/features/catalog/AlgorithmLabel";
import { BasisTag } from "@/features/catalog/BasisTag";
import { leaks, NO_FIGURE, sizes } from "@/lib/format";
import { type Column, DataTable } from "@/ui/DataTable";
import { RunLink } from "@/ui/links";
import { Tag } from "@/ui/tags";

import classes from "./fits.module.css";

type Candidate = Schemas["Candidate"];

const HEDGES = { measured: "", "at-most": "at most ", "worst-sample": "worst seen " };

interface Props {
  label: string;
  board: string;
  candidates: Candidate[];
}

export function Candidates({ label, board, candidates }: Props) {
  const missed = candidates.some((one) => one.lacks.length > 0);
  const lacks: Column<Candidate> = {
    title: "Lacks",
    width: "13%",
    minWidth: "7rem",
    cell: (one) => <div style={{ color: "var(--bad)" }}>{one.lacks.join(", ")}</div>,
  };
  const usage = (title: string, name: "time" | "ram" | "flash"): Column<Candidate> => ({
    title,
    kind: "nowrap",
    width: "17%",
    cell: (one) =>
      name === "time" && !one.time && one.lacks.length === 0 ? (
        <span className="quiet">not measured</span>
      ) : (
        <Usage usage={one[name]} hedge={name === "time" ? HEDGES[one.certainty ?? "measured"] : ""} />
      ),
  });
  return (
    <DataTable<Candidate>
      label={label}
      rows={candidates}
      atFirst={15}
      columns={[
        {
          title: "Algorithm",
          minWidth: "10rem",
          cell: (one) => (
            <>
              <AlgorithmLabel label={one} />{" "}
              {one.leak_kinds?.length !== 0 && (one.leak_kinds ?? one.lacks.length === 0) && (
                <Tag tone={one.leak_kinds ? "warn" : "quiet"}>
                  {one.leak_kinds ? leaks(one.leak_kinds) : "leaks not assessed"}
                </Tag>
              )}
            </>
          ),
        },
        {
          title: "Strength",
          kind: "nowrap",
          width: "8%",
          cell: ({ security_bits, post_quantum, wire_bytes }) => (
            <>
              {security_bits ? `${security_bits} bits` : NO_FIGURE}
              {post_quantum && "public_key" in wire_bytes && <div className="quiet">post-quantum</div>}
            </>
          ),
        },
        ...(missed ? [lacks] : []),
        usage("Time", "time"),
        usage("RAM", "ram"),
        usage("Flash", "flash"),
        {
          title: "On the air",
          kind: "number",
          cell: ({ air, wire_bytes }) => <span title={sizes(wire_bytes)}>{air?.text ?? NO_FIGURE}</span>,
        },
        {
          title: "Run",
          kind: "number",
          width: "9%",
          cell: ({ run_id, basis }) => (
            <>
              <BasisTag basis={basis} board={board} /> {run_id && <RunLink id={run_id}>{run_id}</RunLink>}
            </>
          ),
        },
      ]}
    />
  );
}

function Usage({ usage, hedge }: { usage: Schemas["Usage"] | null; hedge: string }) {
  if (!usage) return NO_FIGURE;
  const { value, text, budget, headroom, headroom_text } = usage;
  const over = (headroom ?? 0) < 0;
  return (
    <div className={classes.usage} data-over={over || undefined}>
      <span>
        <span className="quiet">{hedge}</span>
        {text}
      </span>
      {budget !== null && (
        <>
          <small>
            {headroom_text} {over ? "over" : "spare"}
          </small>
          <div className={classes.meter}>
            <div style={{ width: `${Math.min(100, (100 * value) / budget)}%` }} />
          </div>
        </>
      )}
    </div>
  );
}
