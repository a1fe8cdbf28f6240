import { Button, Group, NativeSelect, Text } from "@mantine/core";
import { useState } from "react";

import type { Catalog, Source } from "@/api/types";
import { described } from "@/features/sources/described";
import { ManifestEditor } from "@/features/sources/ManifestEditor";
import { storedFiles } from "@/features/sources/queries";
import { plural } from "@/lib/format";
import { Section } from "@/ui/Page";
import { Notice } from "@/ui/states";

interface Props {
  source: Source;
  catalog: Catalog;
  /** The catalogue's algorithm that it implements. None makes it a new one. */
  algorithm: string | undefined;
  onChange: (algorithm: string | undefined) => void;
  onReplace: (source: Source) => void;
  onRemove: () => void;
}

export function SourceFields({ source, catalog, algorithm, onChange, onReplace, onRemove }: Props) {
  const [editing, setEditing] = useState(false);
  const suited = catalog.algorithms.filter(({ slug }) => source.could_implement.includes(slug));
  return (
    <Section title="What to run">
      <Group justify="space-between" gap="xs">
        <Text size="sm" className="anywhere">
          <b>{source.credit ? [source.credit.name, source.credit.version].join(" ").trim() : source.name}</b>:{" "}
          {described(source, catalog)}
        </Text>
        <Group gap={6}>
          <Button
            variant="default"
            size="compact-xs"
            aria-expanded={editing}
            onClick={() => setEditing(!editing)}
          >
            Manifest
          </Button>
          <Button variant="default" size="compact-xs" onClick={onRemove}>
            Run something else
          </Button>
        </Group>
      </Group>
      {editing && (
        <ManifestEditor files={() => storedFiles(source)} initial={source.manifest} onUse={onReplace} />
      )}
      <NativeSelect
        label="It implements"
        maw={380}
        value={algorithm ?? ""}
        onChange={(event) => onChange(event.target.value || undefined)}
        data={[
          ...(source.implements ? [] : [{ value: "", label: `A new algorithm, ${source.as_new}` }]),
          ...suited.map(({ slug, name }) => ({ value: slug, label: name })),
        ]}
      />
      {algorithm || source.vectors > 0 ? (
        <Text size="sm" c="dimmed">
          It will be checked against{" "}
          {algorithm
            ? "Cipherbed's own implementation"
            : `the ${plural(source.vectors, "test vector")} that it has`}
          .
        </Text>
      ) : (
        <Notice color={source.problem ? "red" : "yellow"}>
          {source.problem ?? "It has no test vectors, so its results will be marked unverified."}
        </Notice>
      )}
    </Section>
  );
}
