import { Group, Progress, Stack, Text } from "@mantine/core";

import type { BoardType, Run } from "@/api/types";
import { GREY, PALETTE } from "@/charts/style";
import { BasisTag } from "@/features/catalog/BasisTag";
import { bytes, percent, sizes } from "@/lib/format";
import { Legend } from "@/ui/Legend";
import { Section } from "@/ui/Page";

export function Footprint({ run, board }: { run: Run; board: BoardType | undefined }) {
  const size = run.build?.footprint;
  if (!size) return null;
  return (
    <Section
      title="Footprint"
      about="Of the implementation linked alone"
      actions={<BasisTag basis={run.basis} board={run.board} />}
    >
      <Usage
        title="RAM"
        capacity={board?.ram_bytes}
        parts={{
          static: size.static_ram_bytes,
          context: size.context_bytes,
          stack: run.stack_bytes,
          ...(run.heap_bytes !== null && { heap: run.heap_bytes }),
        }}
      />
      <Usage title="Flash" capacity={board?.flash_bytes} parts={{ "code and tables": size.flash_bytes }} />
      {Object.keys(run.wire_bytes).length > 0 && <span>Sends: {sizes(run.wire_bytes)}</span>}
      <Text size="xs" c="dimmed">
        With the harness, the whole image takes {bytes(size.image_flash_bytes)} of flash and{" "}
        {bytes(size.image_ram_bytes)} of RAM before its stack.
      </Text>
    </Section>
  );
}

interface UsageProps {
  title: string;
  capacity: number | null | undefined;
  parts: Record<string, number | null>;
}

function Usage({ title, capacity, parts }: UsageProps) {
  const shares = Object.entries(parts).map(([name, size], at) => ({
    name,
    size,
    colour: PALETTE[at] ?? GREY,
  }));
  const total = shares.reduce((sum, { size }) => sum + (size ?? 0), 0);
  const whole = Math.max(capacity ?? 0, total, 1);
  return (
    <Stack gap={4}>
      <Group justify="space-between" gap={0}>
        <span>
          {title}: {shares.some(({ size }) => size === null) && "at least "}
          <b>{bytes(total)}</b>
        </span>
        {capacity && (
          <Text span size="sm" c={total > capacity ? "var(--bad)" : "dimmed"}>
            {percent(total, capacity)} of the board's {bytes(capacity)}
          </Text>
        )}
      </Group>
      <Progress.Root size="lg" aria-hidden>
        {shares.map(({ name, size, colour }) => (
          <Progress.Section
            key={name}
            value={(100 * (size ?? 0)) / whole}
            color={colour}
            withAria={false}
            miw={size ? 2 : 0}
          />
        ))}
      </Progress.Root>
      <Legend
        items={shares.map(({ name, size, colour }) => ({
          colour,
          title: (
            <>
              <span className="quiet">{name}</span> {size === null ? "not measured" : bytes(size)}
            </>
          ),
        }))}
      />
    </Stack>
  );
}
