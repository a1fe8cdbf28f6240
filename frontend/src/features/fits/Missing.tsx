import { Button, Group } from "@mantine/core";

import type { Schemas } from "@/api/types";
import { useRole } from "@/features/auth/queries";
import { count, plural } from "@/lib/format";
import type { Search } from "@/lib/search";
import { SomeNames } from "@/ui/SomeNames";
import { Failure, Notice } from "@/ui/states";

import { useQueueMissing } from "./queries";

/** It stays, for every reader, until the last missing run has a result. */
export function Missing({ asked, fitting }: { asked: Search; fitting: Schemas["FitsResult"] }) {
  const { missing, queued } = fitting;
  const mayQueue = useRole("member");
  const queue = useQueueMissing(asked);
  const toQueue = missing.length - queued;
  if (missing.length === 0) return null;
  return (
    <>
      <Notice>
        <Group justify="space-between" gap="xs">
          <div style={{ flex: "1 1 20rem" }}>
            <b>This list is not complete.</b> Not yet measured: <SomeNames names={missing} />
            {queued > 0 && ` ${count(queued)} of ${plural(missing.length, "run")} in the queue.`}
            {toQueue > 0 && !mayQueue && " A member can queue them."}
          </div>
          {toQueue > 0 && mayQueue && (
            <Button size="xs" loading={queue.isPending} onClick={() => queue.mutate()}>
              Queue {plural(toQueue, "missing run")}
            </Button>
          )}
        </Group>
      </Notice>
      <Failure error={queue.error} />
    </>
  );
}
