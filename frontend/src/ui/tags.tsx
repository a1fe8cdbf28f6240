import { Fragment, type ReactNode } from "react";

import type { Mark, Outcome } from "@/api/types";
import { words } from "@/lib/format";

export type Tone = "good" | "warn" | "bad" | "busy" | "quiet";

export function Tag({ tone, title, children }: { tone: Tone; title?: string; children: ReactNode }) {
  return (
    <span className="tag" style={{ color: `var(--${tone})` }} title={title}>
      {children}
    </span>
  );
}

export const MARKS: Record<Mark, string> = {
  scaled: "A part of the work was timed, and the figure scaled up.",
  unverified: "Its answers were checked only against its own: no test vector says that they are right.",
};

export function MarkTag({ mark }: { mark: Mark }) {
  return (
    <Tag tone="warn" title={MARKS[mark]}>
      {mark}
    </Tag>
  );
}

export function LimitTags({ limits = [] }: { limits?: string[] }) {
  return limits.map((limit) => (
    <Fragment key={limit}>
      <Tag tone="warn" title="A limit of this code. Use beyond it was not checked.">
        {limit}
      </Tag>{" "}
    </Fragment>
  ));
}

export const OUTCOME_TONES: Record<Outcome, Tone> = {
  passed: "good",
  "does-not-fit": "warn",
  "wrong-output": "bad",
  "build-failed": "bad",
  "stack-overflow": "bad",
  crashed: "bad",
  "timed-out": "bad",
  "lab-fault": "bad",
  cancelled: "quiet",
};

export function OutcomeTag({ outcome, amount }: { outcome: Outcome; amount?: number }) {
  return (
    <Tag tone={OUTCOME_TONES[outcome]}>
      {amount} {words(outcome)}
    </Tag>
  );
}
