import { Group } from "@mantine/core";

import type { Board } from "@/api/types";
import { percent } from "@/lib/format";
import { Tag, type Tone } from "@/ui/tags";

const STATES: Record<Board["state"], Tone> = { idle: "good", running: "busy", offline: "bad" };
const HEALTH: Record<Board["health"], Tone> = {
  healthy: "good",
  testing: "busy",
  untested: "quiet",
  quarantined: "bad",
};

export function StateTags({ board }: { board: Board }) {
  const drain = board.current_run ? "draining" : "drained";
  return (
    <Group gap={4} wrap="nowrap">
      <Tag tone={STATES[board.state]}>{board.state}</Tag>
      {board.mode !== "service" && (
        <Tag tone="warn" title={board.note ?? undefined}>
          {board.mode === "drain" ? drain : board.mode}
        </Tag>
      )}
    </Group>
  );
}

export function HealthTag({ board }: { board: Board }) {
  return (
    <Tag tone={HEALTH[board.health]} title={board.problem ?? undefined}>
      {board.health}
    </Tag>
  );
}

/** The share of its time in the lab that it has spent on runs. */
export function busyShare(board: Board): string {
  const known = (Date.parse(board.last_seen_at) - Date.parse(board.created_at)) / 1000;
  return percent(board.busy_seconds, Math.max(known, board.busy_seconds, 1));
}
