import { Group, Paper, Stack, Text, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import { type ReactNode, useId } from "react";

interface Props {
  title: string;
  about?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

function Heading({
  title,
  about,
  actions,
  order,
  id,
}: Omit<Props, "children"> & { order: 1 | 2; id?: string }) {
  return (
    <Group justify="space-between" align="flex-start" gap="xs">
      <div className="anywhere" style={{ flex: about ? "1 1 16rem" : "1 1 auto" }}>
        <Title order={order} id={id}>
          {title}
        </Title>
        {about && (
          <Text size="sm" c="dimmed">
            {about}
          </Text>
        )}
      </div>
      {actions && <Group gap="xs">{actions}</Group>}
    </Group>
  );
}

export function Page({ children, ...heading }: Props) {
  useDocumentTitle(`${heading.title} · Cipherbed`);
  return (
    <Stack>
      <Heading order={1} {...heading} />
      {children}
    </Stack>
  );
}

export function Section({ children, ...heading }: Props) {
  const id = useId();
  return (
    <Paper component="section" aria-labelledby={id} withBorder p="md" miw={0}>
      <Stack gap="sm">
        <Heading order={2} id={id} {...heading} />
        {children}
      </Stack>
    </Paper>
  );
}
