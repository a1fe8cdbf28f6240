import { Group, NativeSelect, Text } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";

import type { Algorithm, Catalog, Cell } from "@/api/types";
import { useRole } from "@/features/auth/queries";
import { QueueButton } from "@/features/compare/actions";
import * as format from "@/lib/format";
import { groupBy, naturally } from "@/lib/lists";
import { type Column, DataTable } from "@/ui/DataTable";
import { RunLink } from "@/ui/links";
import { Section } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { MarkTag, OutcomeTag, Tag } from "@/ui/tags";
import { useUrlState } from "@/ui/useUrlState";

import { BasisTag } from "./BasisTag";
import { type KeySize, openingSize, sizesOf } from "./keySizes";
import { operationsOf } from "./kinds";
import { useCellsOf, useMissingOf, useQueueMissingOf } from "./queries";
import { SecurityTag, StatusTag } from "./SecurityTag";
import { buildOf, byTask, least, type MissingTask, notRun, placeOf } from "./summary";

interface Props {
  algorithm: Algorithm;
  catalog: Catalog;
}

export function AlgorithmResults({ algorithm, catalog }: Props) {
  const [search] = useUrlState();
  return (
    <Loaded query={useCellsOf(algorithm.slug)}>
      {(stored) => {
        // Uploads are somebody's own work, and have their place in a comparison.
        const all = stored.filter((cell) => cell.source === null);
        const sizes = sizesOf(algorithm, all);
        const size =
          sizes.find(({ key_bits }) => String(key_bits) === search.key_bits) ?? openingSize(algorithm, all);
        return (
          <>
            {size && (
              <BestSection algorithm={algorithm} catalog={catalog} all={all} size={size} sizes={sizes} />
            )}
            {all.length > 0 && (
              <Section
                title="Timing leaks"
                about="Whether a secret decides a branch, an address or how long an instruction takes, on each board."
                actions={
                  <Link to="/" search={{ view: "histogram", algorithm: algorithm.slug }}>
                    See the samples
                  </Link>
                }
              >
                <Leaks catalog={catalog} cells={all} />
              </Section>
            )}
          </>
        );
      }}
    </Loaded>
  );
}

function BestSection({
  all,
  size,
  sizes,
  ...props
}: Props & { all: Cell[]; size: KeySize; sizes: KeySize[] }) {
  const [, change] = useUrlState();
  const missing = useMissingOf(props.algorithm.slug, size.key_bits);
  const queue = useQueueMissingOf(props.algorithm.slug, size.key_bits);
  const member = useRole("member");
  const cells = all.filter((cell) => cell.key_bits === size.key_bits);
  const label = ({ key_bits, security: { status } }: KeySize) =>
    [
      `${key_bits}-bit`,
      status !== "sound" && status,
      !all.some((cell) => cell.key_bits === key_bits) && "no results",
    ]
      .filter(Boolean)
      .join(", ");
  return (
    <Section
      title="Best results"
      about="On each board, of all implementations. Options other than the defaults count only where they were run."
      actions={
        <Group gap="xs">
          <SecurityTag status={size.security.status} reason={size.security.reason} />
          {size.key_bits && (
            <NativeSelect
              size="xs"
              aria-label="Key bits"
              value={size.key_bits}
              data={sizes.map((one) => ({ value: String(one.key_bits), label: label(one) }))}
              onChange={(event) => change({ key_bits: event.target.value })}
            />
          )}
          {member && <QueueButton runs={missing.data?.runs} queue={queue} />}
        </Group>
      }
    >
      <Loaded query={missing}>
        {({ tasks, queued }) => (
          <>
            {cells.length > 0 ? (
              <Best {...props} cells={cells} missing={tasks} status={size.security.status} />
            ) : (
              <Empty title={all.length > 0 ? "No results with this key size yet" : "No results yet"} />
            )}
            <NotRun catalog={props.catalog} missing={tasks} queued={queued} />
          </>
        )}
      </Loaded>
    </Section>
  );
}

function NotRun({ catalog, missing, queued }: { catalog: Catalog; missing: MissingTask[]; queued: number }) {
  if (missing.length === 0) return null;
  const lacking = [...groupBy(missing, (task) => task.implementation)].map(([implementation, own]) => {
    const boards = catalog.boards.filter(({ slug }) => own.some(({ board }) => board === slug));
    return `${implementation} on ${boards.map(({ name }) => name).join(", ")}`;
  });
  return (
    <Text size="sm">
      Runs are missing: {lacking.join("; ")}. {queued > 0 && `Queued: ${format.plural(queued, "run")}.`}
    </Text>
  );
}

function boardColumns<Row extends { cells: Cell[] }>(
  catalog: Catalog,
  cells: Cell[],
  show: (own: Cell[], row: Row) => ReactNode,
): Column<Row>[] {
  const order = ({ board }: Cell) => catalog.boards.findIndex(({ slug }) => slug === board);
  return [...groupBy(cells, placeOf)]
    .sort(([, [a]], [, [b]]) => order(a) - order(b))
    .map(([place, [first]]) => ({
      kind: "nowrap",
      title: (
        <>
          {catalog.boards[order(first)]?.name ?? first.board}{" "}
          <BasisTag basis={first.basis} board={first.board} />
        </>
      ),
      cell: (row) => {
        const own = row.cells.filter((cell) => placeOf(cell) === place);
        return own.length > 0 ? show(own, row) : <i className="quiet">no result</i>;
      },
    }));
}

interface BestRow {
  title: ReactNode;
  cells: Cell[];
  figure: (cell: Cell) => number | null;
  text: (value: number) => string;
  timed?: boolean;
}

interface BestProps extends Props {
  cells: Cell[];
  missing: MissingTask[];
  /** Of the key size. A workload can make a row's worse. */
  status: Cell["security"]["status"];
}

function Best({ algorithm, catalog, cells, missing, status }: BestProps) {
  const tasks = byTask(cells, operationsOf([algorithm])).map((own): BestRow => {
    const { scaled, ...workload } = own[0].workload;
    return {
      title: (
        <>
          {format.sentence(format.words(own[0].operation))}{" "}
          <small className="quiet">{format.workload(workload)}</small>{" "}
          {scaled ? <MarkTag mark="scaled" /> : null}{" "}
          {own[0].security.status !== status && <StatusTag {...own[0].security} />}
        </>
      ),
      cells: own,
      figure: (cell) => cell.seconds,
      text: (value) => (scaled ? "≈" : "") + format.seconds(value),
      timed: true,
    };
  });
  // A build with fewer operations linked would always be the smallest.
  const whole = [...groupBy(cells, (cell) => cell.implementation + placeOf(cell)).values()].flatMap((own) => {
    const linked = Math.max(...own.map((cell) => cell.variant.operations.length));
    return own.filter((cell) => cell.variant.operations.length === linked);
  });
  const rows: BestRow[] = [
    ...tasks,
    { title: "RAM", cells: whole, figure: (cell) => cell.ram_bytes, text: format.bytes },
    { title: "Flash", cells: whole, figure: (cell) => cell.flash_bytes, text: format.bytes },
  ];
  const columns = boardColumns<BestRow>(catalog, cells, (own, { figure, text, timed }) => {
    const best = least(own, figure);
    if (!best?.run_id) return format.NO_FIGURE;
    const passed = best.outcome === "passed";
    const rivals = notRun(missing, best, timed);
    const cycles = passed && timed && best.cycles !== null && `${format.count(best.cycles)} cycles`;
    return (
      <>
        <RunLink id={best.run_id} title={best.reason ?? undefined}>
          {passed ? format.optional(figure(best), text) : <OutcomeTag outcome={best.outcome} />}
        </RunLink>{" "}
        <small className="quiet">{[cycles, buildOf(best, own)].filter(Boolean).join(", ")}</small>
        {rivals.length > 0 && (
          <small style={{ display: "block", color: "var(--warn)" }}>
            so far; not run: {rivals.join(", ")}
          </small>
        )}
      </>
    );
  });
  return (
    <DataTable<BestRow>
      label="Best results"
      rows={rows}
      columns={[{ title: "Operation", kind: "nowrap", cell: (row) => row.title }, ...columns]}
    />
  );
}

function Leaks({ catalog, cells }: { catalog: Catalog; cells: Cell[] }) {
  const assessed = cells.filter((cell) => cell.leak_kinds !== null);
  if (assessed.length === 0) {
    return (
      <Text size="sm" c="dimmed">
        Not assessed: that takes a new run on another board than the host.
      </Text>
    );
  }
  const rows = [...groupBy(assessed, (cell) => buildOf(cell, assessed))]
    .map(([build, own]) => ({ build, cells: own }))
    .sort((a, b) => naturally(a.build, b.build));
  const columns = boardColumns<(typeof rows)[number]>(catalog, assessed, (own) => {
    const run = own.find((cell) => cell.leak_kinds?.length)?.run_id;
    const text = format.leaks(own.flatMap((cell) => cell.leak_kinds ?? []));
    return run ? (
      <RunLink id={run}>
        <Tag tone="warn">{text}</Tag>
      </RunLink>
    ) : (
      text
    );
  });
  return (
    <DataTable
      label="Timing leaks"
      rows={rows}
      rowKey={(row) => row.build}
      columns={[{ title: "Implementation", cell: (row) => row.build }, ...columns]}
    />
  );
}
