import { Button, Group, NativeSelect, Text } from "@mantine/core";
import { Link, useNavigate } from "@tanstack/react-router";
import { Fragment, useState } from "react";

import type { Schemas, Source } from "@/api/types";
import { useMayManage, useRole } from "@/features/auth/queries";
import { useCatalog } from "@/features/catalog/queries";
import { Outcomes } from "@/features/jobs/parts";
import { dateTime, plural } from "@/lib/format";
import { keysOf } from "@/lib/lists";
import { oneOf } from "@/lib/search";
import { Confirm } from "@/ui/Confirm";
import { DataTable } from "@/ui/DataTable";
import { Delete } from "@/ui/Delete";
import { JobLink } from "@/ui/links";
import { Pager } from "@/ui/Pager";
import { Failure } from "@/ui/states";
import { Tag } from "@/ui/tags";

import { described } from "./described";
import { sourceDeletion, usePublish } from "./queries";

const DIGEST_SHOWN = 8;
const SCOPES = { this: "Only this version", older: "The versions before this one", all: "All versions" };

interface Props {
  page: Schemas["Page_SourceInfo_"];
  /** Where the rows are one source's versions: the one that the page's address names. */
  versionsOf?: number;
}

export function SourceTable({ page, versionsOf }: Props) {
  const catalog = useCatalog().data;
  const publish = usePublish();
  const mayManage = useMayManage();
  const member = useRole("member");

  const publishing = ({ id, source_name, published }: Source) =>
    published ? (
      <Button variant="default" size="compact-xs" onClick={() => publish.mutate({ id, published: false })}>
        Make private
      </Button>
    ) : (
      <Confirm
        action="Publish"
        size="compact-xs"
        question={`Every user can then download and run this version of “${source_name}”, and see its jobs and results.`}
        onConfirm={() => publish.mutate({ id, published: true })}
      />
    );
  return (
    <>
      <Failure error={publish.error} />
      <DataTable
        label={versionsOf ? "Versions" : "Sources"}
        rows={page.items}
        rowKey={(source) => source.id}
        columns={[
          {
            title: versionsOf ? "Code" : "Source",
            minWidth: "11rem",
            cell: (source) => (
              <>
                {!versionsOf && (
                  <>
                    <Link to="/sources" search={{ versions: String(source.id) }} className="anywhere">
                      {source.source_name}
                    </Link>{" "}
                    <span className="quiet">
                      by {source.owner}, {plural(source.versions, "version")}
                    </span>
                  </>
                )}
                <Text size="xs" c="dimmed">
                  {described(source, catalog)},{" "}
                  {source.vectors ? plural(source.vectors, "vector") : "no vectors"}
                </Text>
              </>
            ),
          },
          {
            title: "Version",
            kind: "nowrap",
            cell: ({ id, digest, uploaded_at }) => (
              <>
                <a href={`/api/v1/sources/${id}/archive`} download title={`Download ${digest}`}>
                  <code>{digest.slice(0, DIGEST_SHOWN)}</code>
                </a>
                <Text size="xs" c="dimmed">
                  {dateTime(uploaded_at)}
                </Text>
              </>
            ),
          },
          {
            title: "Jobs",
            cell: ({ jobs }) =>
              jobs.map((id, at) => (
                <Fragment key={id}>
                  {at > 0 && ", "}
                  <JobLink id={id} />
                </Fragment>
              )),
          },
          { title: "Outcomes", cell: ({ outcomes }) => <Outcomes job={{ outcomes, gate_passed: null }} /> },
          {
            title: "Seen by",
            kind: "nowrap",
            cell: ({ published, shared }) => (
              <Tag tone={published ? "good" : "quiet"}>
                {published ? "published" : shared ? "shared" : "private"}
              </Tag>
            ),
          },
          {
            title: "Actions",
            kind: "number",
            cell: (source) => (
              <Group gap="xs" justify="flex-end" wrap="nowrap">
                {source.jobs.length > 0 && (
                  <Link to="/" search={{ source: source.digest, kind: source.kind }}>
                    Compare
                  </Link>
                )}
                {member && (
                  <Link to="/new" search={{ source: String(source.id) }}>
                    Run
                  </Link>
                )}
                {member && mayManage(source) && (
                  <>
                    {publishing(source)}
                    <DeleteSource source={source} others={page.items} versionsOf={versionsOf} />
                  </>
                )}
              </Group>
            ),
          },
        ]}
      />
      <Pager page={page} />
    </>
  );
}

function DeleteSource({
  source,
  others,
  versionsOf,
}: {
  source: Source;
  others: Source[];
  versionsOf?: number;
}) {
  const [scope, setScope] = useState<keyof typeof SCOPES>("this");
  const navigate = useNavigate();
  // The version that the page's address names may be among those that go.
  const left = { this: others.find(({ id }) => id !== source.id), older: source, all: undefined }[scope];
  const stay = () => void navigate({ to: "/sources", search: left ? { versions: String(left.id) } : {} });
  return (
    <Delete
      action="Delete"
      size="compact-xs"
      deletion={sourceDeletion(source.id, scope)}
      onDone={versionsOf ? stay : undefined}
    >
      {source.versions > 1 && (
        <NativeSelect
          label="Versions"
          value={scope}
          data={keysOf(SCOPES).map((value) => ({ value, label: SCOPES[value] }))}
          onChange={(event) => setScope(oneOf(event.target.value, keysOf(SCOPES)) ?? "this")}
        />
      )}
    </Delete>
  );
}
