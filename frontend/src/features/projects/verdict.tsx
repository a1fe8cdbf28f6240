// The parts of a gate's verdict that the history and a job's page share.
import { words } from "@/lib/format";
import { JobLink } from "@/ui/links";
import { Tag, type Tone } from "@/ui/tags";

import { change, type Check, figureName, type GateResult } from "./history";

const TONES: Record<Check["effect"], Tone> = {
  passed: "good",
  accepted: "warn",
  failed: "bad",
  undecided: "warn",
};

export const NO_DETAILS = "Only the verdict was kept. The pipeline’s log has its reasons.";

export function StatusTag({ result: { status } }: { result: GateResult }) {
  return <Tag tone={TONES[status]}>{status}</Tag>;
}

export function FindingTag({ check: { finding, effect } }: { check: Check }) {
  return (
    <Tag tone={effect === "passed" && finding !== "improved" ? "quiet" : TONES[effect]}>
      {words(finding)}
      {effect === "accepted" && ", accepted"}
    </Tag>
  );
}

export function checkName(check: Check): string {
  return [check.benchmark, figureName(check)].filter(Boolean).join(": ");
}

export function costOf({ metric, baseline, value }: Check): string {
  return change(metric, baseline, value);
}

export function BaselineName({ result }: { result: GateResult }) {
  if (result.baseline_hidden) return "hidden from you";
  if (result.summary === null) return "not recorded";
  if (result.baseline_job) return <JobLink id={result.baseline_job}>{result.baseline}</JobLink>;
  return result.baseline ?? "none";
}
