import { Button, Group, Modal, Stack, TextInput } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import type { UseMutationResult } from "@tanstack/react-query";

import { Form } from "./Form";
import { Failure } from "./states";

interface Props<Output> {
  name: string;
  about: string;
  rename: UseMutationResult<Output, Error, string>;
  size?: "xs" | "compact-sm";
}

export function Rename<Output>({ name, about, rename, size = "xs" }: Props<Output>) {
  const [opened, { open, close }] = useDisclosure(false, { onClose: rename.reset });
  return (
    <>
      <Button variant="default" size={size} onClick={open}>
        Rename
      </Button>
      <Modal opened={opened} onClose={close} title="Rename">
        <Form onSubmit={(field) => rename.mutate(field("name").trim(), { onSuccess: close })}>
          <Stack gap="sm">
            <TextInput
              name="name"
              label="New name"
              description={about}
              defaultValue={name}
              required
              data-autofocus
            />
            <Failure error={rename.error} />
            <Group justify="flex-end">
              <Button type="submit" loading={rename.isPending}>
                Save
              </Button>
            </Group>
          </Stack>
        </Form>
      </Modal>
    </>
  );
}
