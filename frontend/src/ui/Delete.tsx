import { Button, Group, List, Modal, Stack } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { type ReactNode, useId } from "react";

import type { Schemas } from "@/api/types";

import { Failure, Loaded, Notice } from "./states";

export interface Deletion {
  /** Tells the choices apart, where `children` offer some. */
  scope?: string;
  consequences: () => Promise<Schemas["Consequences"]>;
  /** `confirm` is whether the user was shown things that depend on it. */
  run: (confirm: boolean) => Promise<unknown>;
}

interface Props {
  action: string;
  deletion: Deletion;
  size?: "xs" | "compact-xs" | "compact-sm";
  onDone?: () => void;
  children?: ReactNode;
}

/** A button that says what would go, and what depends on it, before it deletes or retires something. */
export function Delete({ action, size = "xs", ...rest }: Props) {
  const [opened, { open, close }] = useDisclosure();
  return (
    <>
      <Button variant="default" size={size} onClick={open}>
        {action}
      </Button>
      <Modal opened={opened} onClose={close} title={action}>
        <Question action={action} close={close} {...rest} />
      </Modal>
    </>
  );
}

function Question({ action, deletion, onDone, children, close }: Props & { close: () => void }) {
  const client = useQueryClient();
  const told = useQuery({
    queryKey: ["consequences", useId(), deletion.scope],
    queryFn: deletion.consequences,
    gcTime: 0,
  });
  const run = useMutation({
    mutationFn: deletion.run,
    onSuccess: () => {
      close();
      onDone?.();
      void client.invalidateQueries({ predicate: ({ queryKey }) => queryKey[0] !== "consequences" });
    },
    onError: () => void told.refetch(),
  });
  return (
    <Stack gap="sm" ta="left">
      {children}
      <Loaded query={told}>
        {({ effects, dependents }) => (
          <>
            <Sentences all={effects} />
            {dependents.length > 0 && (
              <Notice>
                <Sentences all={dependents} />
              </Notice>
            )}
          </>
        )}
      </Loaded>
      <Failure error={run.error} />
      <Group justify="flex-end">
        <Button variant="default" onClick={close} data-autofocus>
          Keep it
        </Button>
        <Button
          color="red.9"
          disabled={!told.data}
          loading={run.isPending}
          onClick={() => run.mutate(Boolean(told.data?.dependents.length))}
        >
          {action}
        </Button>
      </Group>
    </Stack>
  );
}

function Sentences({ all }: { all: string[] }) {
  return (
    <List size="sm" className="anywhere">
      {all.map((sentence) => (
        <List.Item key={sentence}>{sentence}</List.Item>
      ))}
    </List>
  );
}
