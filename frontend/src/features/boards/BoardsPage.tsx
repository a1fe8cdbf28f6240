import { Anchor, Button, Checkbox, Drawer, Group, Text, TextInput } from "@mantine/core";

import type { Board, Schemas } from "@/api/types";
import { JoinLine } from "@/features/account/Secret";
import { Tokens } from "@/features/account/Tokens";
import { useRole } from "@/features/auth/queries";
import { BasisTag } from "@/features/catalog/BasisTag";
import { useBoardName } from "@/features/catalog/queries";
import { count, plural } from "@/lib/format";
import { pageOf } from "@/lib/search";
import { DataTable } from "@/ui/DataTable";
import { Delete } from "@/ui/Delete";
import { Form } from "@/ui/Form";
import { RunLink } from "@/ui/links";
import { Page, Section } from "@/ui/Page";
import { Pager } from "@/ui/Pager";
import { Rename } from "@/ui/Rename";
import { Empty, Failure, Loaded } from "@/ui/states";
import { useUrlState } from "@/ui/useUrlState";

import { BoardDetails } from "./BoardDetails";
import { busyShare, HealthTag, StateTags } from "./condition";
import { labRetirement, useBoards, useCreateLab, useLabs, useRenameLab, useRestoreLab } from "./queries";

export function BoardsPage() {
  const [search, change] = useUrlState();
  const retired = search.retired === "true";
  const labs = useLabs(retired);
  const boards = useBoards(pageOf(search), retired);
  const admin = useRole("admin");
  const opened = boards.data?.items.find((board) => String(board.id) === search.board);
  const tokensOf = admin && labs.data?.items.find((lab) => String(lab.id) === search.tokens);
  const close = () => change({ board: "", tokens: "" });
  return (
    <Page
      title="Labs and boards"
      about="A board whose basis is simulated or modelled is an emulator behind the real drivers."
      actions={
        <Checkbox
          size="xs"
          label="Retired ones too"
          checked={retired}
          onChange={(event) => change({ retired: event.target.checked ? "true" : "" })}
        />
      }
    >
      <Loaded query={labs}>
        {({ items }) => (
          <Loaded query={boards}>
            {(page) => (
              <>
                {items.length === 0 && <Empty title="There is no lab yet">An admin can add one.</Empty>}
                {items.map((lab) => (
                  <Lab key={lab.id} lab={lab} boards={page.items.filter((board) => board.lab === lab.name)} />
                ))}
                <Pager page={page} />
              </>
            )}
          </Loaded>
        )}
      </Loaded>
      {admin && <NewLab />}
      <Drawer
        size="lg"
        onClose={close}
        opened={!!opened}
        title={opened && `${opened.name} in lab ${opened.lab}`}
      >
        {opened && <BoardDetails id={opened.id} />}
      </Drawer>
      <Drawer
        size="xl"
        onClose={close}
        opened={!!tokensOf}
        title={tokensOf && `Tokens of lab ${tokensOf.name}`}
      >
        {tokensOf && <Tokens lab={tokensOf.id} />}
      </Drawer>
    </Page>
  );
}

function LabActions({ lab: { id, name, retired } }: { lab: Schemas["LabInfo"] }) {
  const [, change] = useUrlState();
  const rename = useRenameLab(id);
  const restore = useRestoreLab(id);
  return (
    <>
      <Rename size="compact-sm" name={name} about="Its agents need no change." rename={rename} />
      {retired ? (
        <Button variant="default" size="compact-sm" onClick={() => restore.mutate()}>
          Restore
        </Button>
      ) : (
        <>
          <Button variant="default" size="compact-sm" onClick={() => change({ tokens: String(id) })}>
            Tokens
          </Button>
          <Delete action="Retire lab" size="compact-sm" deletion={labRetirement(id)} />
        </>
      )}
      <Failure error={restore.error} />
    </>
  );
}

function Lab({ lab, boards }: { lab: Schemas["LabInfo"]; boards: Board[] }) {
  const { name } = lab;
  const [, change] = useUrlState();
  const boardName = useBoardName();
  const admin = useRole("admin");
  const online = boards.filter((board) => board.state !== "offline").length;
  return (
    <Section
      title={`Lab ${name}`}
      about={
        lab.retired ? "Retired" : boards.length > 0 && `${online} of ${plural(boards.length, "board")} online`
      }
      actions={admin && <LabActions lab={lab} />}
    >
      {boards.length === 0 ? (
        <Text size="sm" c="dimmed">
          Its boards appear here when its agent connects.
        </Text>
      ) : (
        <DataTable
          label={`Boards of lab ${name}`}
          rows={boards}
          rowKey={(board) => board.id}
          columns={[
            {
              title: "Name",
              cell: (board) => (
                <Anchor component="button" inherit onClick={() => change({ board: String(board.id) })}>
                  {board.name}
                </Anchor>
              ),
            },
            { title: "State", cell: (board) => <StateTags board={board} /> },
            { title: "Health", cell: (board) => <HealthTag board={board} /> },
            { title: "Type", kind: "nowrap", cell: (board) => boardName(board.type) },
            { title: "Basis", cell: (board) => <BasisTag basis={board.basis} board={board.type} /> },
            {
              title: "Current run",
              cell: ({ current_run: run }) => run && <RunLink id={run.id}>{run.label}</RunLink>,
            },
            { title: "Runs", kind: "number", cell: (board) => count(board.runs) },
            { title: "Flashes", kind: "number", cell: (board) => count(board.flashes) },
            { title: "Busy", kind: "number", cell: busyShare },
          ]}
        />
      )}
    </Section>
  );
}

function NewLab() {
  const create = useCreateLab();
  return (
    <Section title="Add a lab" about="A computer with boards plugged in. It needs only outgoing connections.">
      <Form onSubmit={(field, reset) => create.mutate(field("name").trim(), { onSuccess: reset })}>
        <Group align="flex-end" gap="xs">
          <TextInput size="xs" name="name" label="Lab name" required autoCapitalize="none" />
          <Button size="xs" variant="default" type="submit" loading={create.isPending}>
            Add lab
          </Button>
        </Group>
      </Form>
      <Failure error={create.error} />
      {create.data && <JoinLine token={create.data.token} />}
    </Section>
  );
}
