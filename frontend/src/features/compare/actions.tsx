import { Button, Menu, Modal, Text } from "@mantine/core";
import { Link, useNavigate } from "@tanstack/react-router";

import { useDownload } from "@/api/download";
import { useRole } from "@/features/auth/queries";
import { plural, message } from "@/lib/format";
import { keysOf } from "@/lib/lists";

import { useFreeze, useMissing, useQueueMissing } from "./queries";

const FORMATS = {
  svg: "SVG",
  png: "PNG",
  pdf: "PDF",
  csv: "CSV",
  json: "JSON",
  md: "Markdown",
  tex: "LaTeX",
};

function Refusal({ title, of }: { title: string; of: { error: Error | null; reset: () => void } }) {
  return (
    <Modal opened={of.error !== null} onClose={of.reset} title={title}>
      <Text size="sm" role="alert" className="anywhere">
        {of.error && message(of.error.message)}
      </Text>
    </Modal>
  );
}

export function ExportMenu({
  address,
  disabled,
}: {
  address: (format: string) => string;
  disabled?: boolean;
}) {
  const save = useDownload();
  return (
    <>
      <Menu position="bottom-end" width={160}>
        <Menu.Target>
          <Button variant="default" size="xs" disabled={disabled} loading={save.isPending}>
            Export
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          {keysOf(FORMATS).map((format) => (
            <Menu.Item key={format} onClick={() => save.mutate(address(format))}>
              {FORMATS[format]}
            </Menu.Item>
          ))}
        </Menu.Dropdown>
      </Menu>
      <Refusal title="It could not be exported" of={save} />
    </>
  );
}

export function FreezeButton({ query, disabled }: { query: string; disabled: boolean }) {
  const freeze = useFreeze();
  const navigate = useNavigate();
  if (!useRole("viewer")) return null;
  const made = freeze.data;
  return (
    <>
      <Button
        variant="default"
        size="xs"
        title="Make a link to this view whose figures never change"
        disabled={disabled}
        loading={freeze.isPending}
        onClick={() =>
          freeze.mutate(query, {
            onSuccess: ({ id, withheld }) => {
              if (!withheld) void navigate({ to: "/frozen/$id", params: { id } });
            },
          })
        }
      >
        Permalink
      </Button>
      <Refusal title="It could not be frozen" of={freeze} />
      {made && made.withheld > 0 && (
        <Modal opened onClose={freeze.reset} title="Private results are left out">
          <Text size="sm">
            Anyone may be given{" "}
            <Link to="/frozen/$id" params={{ id: made.id }}>
              the permalink
            </Link>
            , so it lacks {plural(made.withheld, "result")} that you can see.
          </Text>
        </Modal>
      )}
    </>
  );
}

/** For members, while the comparison that `query` names has gaps that runs could fill. */
export function QueueMissing({ query }: { query: string }) {
  return useRole("member") && <QueueOfComparison query={query} />;
}

function QueueOfComparison({ query }: { query: string }) {
  return <QueueButton runs={useMissing(query).data?.runs} queue={useQueueMissing(query)} />;
}

interface QueueProps {
  runs: number | undefined;
  queue: { isPending: boolean; error: Error | null; mutate: () => void; reset: () => void };
}

export function QueueButton({ runs, queue }: QueueProps) {
  return (
    <>
      {runs ? (
        <Button size="xs" loading={queue.isPending} onClick={() => queue.mutate()}>
          Queue {plural(runs, "missing run")}
        </Button>
      ) : null}
      <Refusal title="They could not be queued" of={queue} />
    </>
  );
}
