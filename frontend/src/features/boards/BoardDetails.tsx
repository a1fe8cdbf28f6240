import { Button, Group, NativeSelect, Stack, TextInput, Title } from "@mantine/core";

import type { Board } from "@/api/types";
import { useRole } from "@/features/auth/queries";
import { BasisTag } from "@/features/catalog/BasisTag";
import { useBoardTypes } from "@/features/catalog/queries";
import { bytes, count, dateTime, hertz, plural, message } from "@/lib/format";
import { keysOf } from "@/lib/lists";
import { oneOf } from "@/lib/search";
import { Delete } from "@/ui/Delete";
import { Form } from "@/ui/Form";
import { RunLink } from "@/ui/links";
import { Rename } from "@/ui/Rename";
import { Failure, Loaded, Notice } from "@/ui/states";
import { Facts, Log } from "@/ui/text";

import { busyShare, HealthTag, StateTags } from "./condition";
import { boardRetirement, useBoard, useChangeBoard, useOrderSelfTest, useRenameBoard } from "./queries";

const MODES = {
  service: "In service",
  drain: "Drain: finish its run, then rest",
  maintenance: "Maintenance: stop now",
};

export function BoardDetails({ id }: { id: number }) {
  const typeOf = useBoardTypes();
  const admin = useRole("admin");
  return (
    <Loaded query={useBoard(id)}>
      {(board) => {
        const type = typeOf(board.type);
        const drift = board.clock_error;
        return (
          <Stack>
            {board.problem && (
              <Notice color="red">Its last self-test failed. {message(board.problem)}</Notice>
            )}
            <Facts
              facts={{
                State: <StateTags board={board} />,
                Note: board.note,
                Health: <HealthTag board={board} />,
                "Last self-test": board.tested_at && dateTime(board.tested_at),
                "Last seen": dateTime(board.last_seen_at),
                Type: type?.name ?? board.type,
                Basis: <BasisTag basis={board.basis} board={board.type} />,
                CPU: board.cpu,
                Clock: board.clock_hz && hertz(board.clock_hz),
                "Against its agent's clock":
                  drift !== null && `${(100 * Math.abs(drift)).toFixed(2)}% ${drift < 0 ? "slow" : "fast"}`,
                RAM: type?.ram_bytes && bytes(type.ram_bytes),
                Flash: type?.flash_bytes && bytes(type.flash_bytes),
                "Users' own code": board.takes_uploads ? "allowed" : "not allowed",
                Runs: `${count(board.runs)}, with ${plural(board.faults, "lab fault")}`,
                "Times flashed": count(board.flashes),
                Busy: `${busyShare(board)} of the time since ${dateTime(board.created_at)}`,
              }}
            />
            {admin && <Controls board={board} />}
            {board.last_runs.length > 0 && (
              <Stack gap={2} fz="sm" align="flex-start">
                <Title order={3} size="sm">
                  Last runs
                </Title>
                {board.last_runs.map((run) => (
                  <RunLink key={run.id} id={run.id}>
                    {run.label}
                  </RunLink>
                ))}
              </Stack>
            )}
            {board.test_log && (
              <Stack gap={4}>
                <Title order={3} size="sm">
                  Log of its last self-test
                </Title>
                <Log label="Log of its last self-test">{board.test_log}</Log>
              </Stack>
            )}
          </Stack>
        );
      }}
    </Loaded>
  );
}

function Controls({ board }: { board: Board }) {
  const change = useChangeBoard(board.id);
  const test = useOrderSelfTest(board.id);
  const modes = keysOf(MODES);
  const rename = useRenameBoard(board.id);
  return (
    <>
      <Form
        key={`${board.mode} ${board.note ?? ""}`}
        onSubmit={(field) =>
          change.mutate({ mode: oneOf(field("mode"), modes), note: field("note").trim() || null })
        }
      >
        <Group align="flex-end" gap="xs">
          <NativeSelect
            size="xs"
            name="mode"
            label="Mode"
            defaultValue={board.mode}
            data={modes.map((value) => ({ value, label: MODES[value] }))}
          />
          <TextInput size="xs" name="note" label="Note" maxLength={200} defaultValue={board.note ?? ""} />
          <Button size="xs" variant="default" type="submit" loading={change.isPending}>
            Set mode
          </Button>
          <Button size="xs" variant="default" loading={test.isPending} onClick={() => test.mutate()}>
            Test now
          </Button>
        </Group>
        <Failure error={change.error ?? test.error} />
      </Form>
      <Group gap="xs">
        <Rename name={board.name} about="Its agent’s lab file need not change." rename={rename} />
        {board.mode !== "retired" && <Delete action="Retire board" deletion={boardRetirement(board.id)} />}
      </Group>
    </>
  );
}
