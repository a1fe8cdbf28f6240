import { Button, Group, NativeSelect, SimpleGrid, Stack, Text, Textarea } from "@mantine/core";
import { useState } from "react";

import type { Source } from "@/api/types";
import { algorithmChoices, kindOf } from "@/features/catalog/kinds";
import { useCatalog } from "@/features/catalog/queries";
import { useSubmitJob } from "@/features/jobs/queries";
import { trialRequest } from "@/features/submit/draft";
import { Failure } from "@/ui/states";

import { CheckResult } from "./CheckResult";
import type { Picked } from "./files";
import { useDraft, useUpload } from "./queries";

const NEW = "new:";

interface Props {
  files: () => Promise<Picked[]>;
  initial: string | null | undefined;
  onUse?: (source: Source) => void;
}

/** Each check uploads the files with the manifest as a new version, and runs that once. */
export function ManifestEditor({ files, initial, onUse }: Props) {
  const catalog = useCatalog().data;
  const [text, setText] = useState(initial ?? "");
  const [algorithm, setAlgorithm] = useState("aes");
  const [board, setBoard] = useState("uno");
  const draft = useDraft();
  const upload = useUpload();
  const job = useSubmitJob();

  const startDraft = () => {
    const wanted = algorithm.startsWith(NEW) ? { kind: algorithm.slice(NEW.length) } : { algorithm };
    draft.mutate({ files: files(), ...wanted }, { onSuccess: ({ manifest }) => setText(manifest) });
  };
  const check = () => {
    job.reset();
    upload.mutate(
      { files: files(), manifest: text },
      {
        onSuccess: (source) => {
          const request = catalog && trialRequest(source, board, catalog);
          if (request) job.mutate(request);
        },
      },
    );
  };
  const known = catalog?.algorithms.filter((one) => kindOf(catalog, one)?.takes_sources) ?? [];
  const kinds = catalog?.kinds.filter((kind) => kind.takes_sources) ?? [];
  const checked = upload.variables?.manifest === text ? upload.data : undefined;

  return (
    <SimpleGrid cols={{ base: 1, lg: 2 }} role="group" aria-label="Manifest">
      <Stack gap="xs">
        <Group gap="xs" align="end">
          <NativeSelect
            size="xs"
            label="The code implements"
            value={algorithm}
            onChange={(event) => setAlgorithm(event.target.value)}
            data={[
              // A native select would write an option's other fields into the page.
              ...algorithmChoices(catalog, known).map(({ group, items }) => ({
                group,
                items: items.map(({ value, label }) => ({ value, label })),
              })),
              {
                group: "New",
                items: kinds.map(({ name, noun }) => ({ value: NEW + name, label: `A new ${noun}` })),
              },
            ]}
          />
          <Button variant="default" size="xs" loading={draft.isPending} onClick={startDraft}>
            {text.trim() ? "Replace with a draft" : "Draft from the headers"}
          </Button>
        </Group>
        <Failure error={draft.error} />
        <Textarea
          label="cipherbed.toml"
          description="Your files stay as they are. A draft is a guess: check its calls."
          autosize
          minRows={10}
          spellCheck={false}
          styles={{ input: { fontFamily: "var(--mantine-font-family-monospace)", fontSize: 12 } }}
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
      </Stack>
      <Stack gap="xs" aria-live="polite">
        <Group gap="xs" align="end">
          <NativeSelect
            size="xs"
            label="Check it on"
            value={board}
            onChange={(event) => setBoard(event.target.value)}
            data={catalog?.boards.map(({ slug, name }) => ({ value: slug, label: name }))}
          />
          <Button
            size="xs"
            disabled={!text.trim()}
            loading={upload.isPending || job.isPending}
            onClick={check}
          >
            Check
          </Button>
          {onUse && checked && (
            <Button variant="default" size="xs" onClick={() => onUse(checked)}>
              Use it in this job
            </Button>
          )}
        </Group>
        <Failure error={upload.error ?? job.error} />
        {job.data ? (
          <CheckResult key={job.data.id} job={job.data.id} />
        ) : (
          <Text size="xs" c="dimmed">
            A check builds the code, and runs it once. The compiler's answer appears here.
          </Text>
        )}
      </Stack>
    </SimpleGrid>
  );
}
