import { Button, Group, Paper, Stack, Text } from "@mantine/core";
import { useDidUpdate } from "@mantine/hooks";
import { useState } from "react";

import type { Source } from "@/api/types";
import { ChooseFiles } from "@/ui/ChooseFiles";
import { Failure } from "@/ui/states";

import { chosen, dropped, type Picked } from "./files";
import { ManifestEditor } from "./ManifestEditor";
import { useUpload } from "./queries";

interface Props {
  onUploaded?: (source: Source) => void;
  /** When this changes, the user has turned to something else, and a failed upload is no longer shown. */
  forgetOn?: string;
}

export function Dropzone({ onUploaded, forgetOn }: Props) {
  const upload = useUpload();
  const [over, setOver] = useState(false);
  const [editing, setEditing] = useState(false);
  useDidUpdate(() => {
    if (upload.isError && !editing) upload.reset();
  }, [forgetOn]);
  const send = (files: Promise<Picked[]>) => {
    setEditing(false);
    upload.mutate({ files }, { onSuccess: onUploaded });
  };
  const onChosen = (files: File[]) => send(chosen(files));
  const sent = upload.isPending ? undefined : upload.variables?.files;
  return (
    <Stack gap="xs">
      <Paper
        role="group"
        aria-label="Upload a source"
        withBorder
        p="sm"
        bg={over ? "var(--mantine-primary-color-light)" : undefined}
        style={{ borderStyle: "dashed" }}
        onDragOver={(event) => {
          event.preventDefault();
          setOver(true);
        }}
        onDragLeave={() => setOver(false)}
        onDrop={(event) => {
          event.preventDefault();
          setOver(false);
          send(dropped(event.dataTransfer));
        }}
      >
        <Group justify="space-between" gap="xs">
          <div style={{ flex: "1 1 18rem" }}>
            <Text size="sm">Drop your own code here: a folder, a zip or a tar.gz.</Text>
            <Text size="xs" c="dimmed">
              C, C++ or assembly, as you downloaded it. SUPERCOP, PQClean, NaCl, PSA, eSTREAM and FELICS are
              recognised, and a short manifest describes any other library. Only you and the admins see it.
            </Text>
          </div>
          <Group gap={6}>
            <ChooseFiles folder loading={upload.isPending} onChosen={onChosen}>
              Choose a folder
            </ChooseFiles>
            <ChooseFiles accept=".zip,.gz,.tgz,.tar" disabled={upload.isPending} onChosen={onChosen}>
              Choose an archive
            </ChooseFiles>
          </Group>
        </Group>
      </Paper>
      {!editing && <Failure error={upload.error} />}
      {sent &&
        (editing ? (
          <ManifestEditor files={() => sent} initial={upload.data?.manifest} onUse={onUploaded} />
        ) : (
          <Group>
            <Button variant="default" size="xs" onClick={() => setEditing(true)}>
              {upload.data?.manifest ? "Edit its manifest" : "Write a manifest for it"}
            </Button>
          </Group>
        ))}
    </Stack>
  );
}
