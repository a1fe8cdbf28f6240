import { Alert, Button, Group, Skeleton, Stack, Text } from "@mantine/core";
import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { isRefusal } from "@/api/client";
import { message } from "@/lib/format";

export function Loading() {
  return (
    <Stack gap="xs" role="status" aria-label="Loading">
      {["40%", "100%", "100%", "75%"].map((width, line) => (
        <Skeleton key={line} h={22} w={width} />
      ))}
    </Stack>
  );
}

export function Empty({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <Stack align="center" ta="center" gap={4} py="xl">
      <Text fw={600}>{title}</Text>
      {children && (
        <Text size="sm" c="dimmed">
          {children}
        </Text>
      )}
    </Stack>
  );
}

export function Notice({ color = "yellow", children }: { color?: "yellow" | "red"; children: ReactNode }) {
  return (
    <Alert color={color} py="xs" className="anywhere">
      {children}
    </Alert>
  );
}

export function Failure({ error, retry }: { error: Error | null; retry?: () => void }) {
  if (!error) return null;
  return (
    <Notice color="red">
      <Group justify="space-between">
        {message(error.message)}
        {retry && (
          <Button variant="default" size="compact-sm" onClick={retry}>
            Try again
          </Button>
        )}
      </Group>
    </Notice>
  );
}

/** A query's loading and error states. What was loaded before stays in view under an error. */
export function Loaded<T>({
  query,
  children,
}: {
  query: UseQueryResult<T>;
  children: (data: T) => ReactNode;
}) {
  return (
    <>
      <Failure error={query.error} retry={isRefusal(query.error) ? undefined : () => void query.refetch()} />
      {query.data === undefined ? !query.error && <Loading /> : children(query.data)}
    </>
  );
}
