import { Button, Menu, Text } from "@mantine/core";

import { useDownload } from "@/api/download";
import type { Algorithm } from "@/api/types";

interface Props {
  algorithm: Algorithm;
  implementation: Algorithm["implementations"][number];
}

/** A key size is fixed at compile time, so where there are several it asks for one. */
export function LibraryDownload({ algorithm, implementation: { name, key_bits } }: Props) {
  const download = useDownload();
  const save = (bits?: number) =>
    download.mutate(
      `/api/v1/catalog/${algorithm.slug}/library?implementation=${name}${bits ? `&key_bits=${bits}` : ""}`,
    );
  const asks = key_bits.length > 1;
  const button = (
    <Button
      variant="default"
      size="compact-xs"
      aria-label={`Download ${name}`}
      loading={download.isPending}
      onClick={asks ? undefined : () => save()}
    >
      Download
    </Button>
  );
  const sizes = algorithm.key_sizes.filter((size) => size.key_bits && key_bits.includes(size.key_bits));
  return (
    <>
      {asks ? (
        <Menu position="bottom-end">
          <Menu.Target>{button}</Menu.Target>
          <Menu.Dropdown>
            {sizes.map(({ key_bits: bits, security: { status } }) => (
              <Menu.Item key={bits} onClick={() => save(bits ?? undefined)}>
                {bits}-bit keys{status !== "sound" && ` (${status})`}
              </Menu.Item>
            ))}
          </Menu.Dropdown>
        </Menu>
      ) : (
        button
      )}
      {download.error && (
        <Text size="xs" c="var(--bad)" role="alert">
          {download.error.message}
        </Text>
      )}
    </>
  );
}
