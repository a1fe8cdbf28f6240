import { Button, Group, Progress, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";

import { api, unwrap } from "@/api/client";
import { useChange, useRefetchOn } from "@/api/hooks";
import { useRole } from "@/features/auth/queries";
import { count } from "@/lib/format";
import { Failure } from "@/ui/states";

const WORKING_MS = 5000;
const IDLE_MS = 60_000;

export function useStarter() {
  return useQuery({
    queryKey: ["starter"],
    queryFn: ({ signal }) => unwrap(api.GET("/api/v1/starter", { signal })),
    // Just after a first start, its job may not be there yet.
    refetchInterval: ({ state: { data, dataUpdateCount } }) =>
      data && ((!data.paused && data.done < data.total) || dataUpdateCount < 3) ? WORKING_MS : IDLE_MS,
  }).data;
}

/** While idle boards are measuring the catalogue. It also fetches results anew as they come. */
export function StarterProgress() {
  const starter = useStarter();
  const isAdmin = useRole("admin");
  const change = useChange("starter", (paused: boolean) =>
    unwrap(api.PUT("/api/v1/starter", { body: { paused } })),
  );
  useRefetchOn("results", starter && String(starter.done));
  if (!starter || starter.done >= starter.total) return null;
  const { done, total, paused } = starter;
  return (
    <>
      <Group gap="xs">
        <Text size="xs" c="dimmed">
          Idle emulated boards {paused ? "have paused measuring" : "are measuring"} the catalogue:{" "}
          {count(done)} of {count(total)} runs.
        </Text>
        <Progress
          w={160}
          size="sm"
          color={paused ? "gray.6" : undefined}
          value={Math.round((100 * done) / total)}
          aria-label="Progress through the catalogue"
        />
        {isAdmin && (
          <Button
            variant="default"
            size="compact-xs"
            loading={change.isPending}
            onClick={() => change.mutate(!paused)}
          >
            {paused ? "Resume" : "Pause"}
          </Button>
        )}
      </Group>
      <Failure error={change.error} />
    </>
  );
}
