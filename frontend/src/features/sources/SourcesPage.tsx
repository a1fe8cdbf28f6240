import { Button, Group, Text } from "@mantine/core";
import { Link } from "@tanstack/react-router";

import type { Source } from "@/api/types";
import { useMayManage, useRole } from "@/features/auth/queries";
import { count, dateTime } from "@/lib/format";
import { pageOf } from "@/lib/search";
import { Confirm } from "@/ui/Confirm";
import { DataTable } from "@/ui/DataTable";
import { Page } from "@/ui/Page";
import { Pager } from "@/ui/Pager";
import { Empty, Failure, Loaded } from "@/ui/states";
import { Tag } from "@/ui/tags";
import { useUrlState } from "@/ui/useUrlState";

import { useCatalog } from "@/features/catalog/queries";
import { described } from "./described";
import { Dropzone } from "./Dropzone";
import { usePublish, useSources } from "./queries";

const DIGEST_SHOWN = 8;

export function SourcesPage() {
  const catalog = useCatalog().data;
  const [search] = useUrlState();
  const sources = useSources(pageOf(search));
  const publish = usePublish();
  const mayManage = useMayManage();
  const member = useRole("member");

  const publishing = ({ id, name, published }: Source) =>
    published ? (
      <Button variant="default" size="compact-xs" onClick={() => publish.mutate({ id, published: false })}>
        Make private
      </Button>
    ) : (
      <Confirm
        action="Publish"
        size="compact-xs"
        question={`Every user can then download and run “${name}”, and see its jobs and results. Permalinks that are made of those last, even if you make it private again.`}
        onConfirm={() => publish.mutate({ id, published: true })}
      />
    );
  return (
    <Page
      title="Sources"
      about="Uploaded code. Each is private to its owner and the admins until it is published."
    >
      {member && <Dropzone />}
      <Failure error={publish.error} />
      <Loaded query={sources}>
        {(page) =>
          page.total === 0 ? (
            <Empty title="No sources yet">
              <code>cipherbed new my-cipher</code> writes one to start from.
            </Empty>
          ) : (
            <>
              <DataTable
                label="Sources"
                rows={page.items}
                rowKey={(source) => source.id}
                columns={[
                  {
                    title: "Source",
                    minWidth: "11rem",
                    cell: (source) => (
                      <>
                        <a href={`/api/v1/sources/${source.id}/archive`} download title="Download it">
                          {source.name}
                        </a>
                        <Text size="xs" c="dimmed">
                          {described(source, catalog)}
                        </Text>
                      </>
                    ),
                  },
                  {
                    title: "Digest",
                    kind: "nowrap",
                    cell: ({ digest }) => <code title={digest}>{digest.slice(0, DIGEST_SHOWN)}</code>,
                  },
                  {
                    title: "Vectors",
                    kind: "number",
                    cell: ({ vectors }) => (vectors ? count(vectors) : "none"),
                  },
                  { title: "Owner", cell: (source) => source.owner },
                  { title: "Uploaded", kind: "nowrap", cell: (source) => dateTime(source.created_at) },
                  {
                    title: "Seen by",
                    kind: "nowrap",
                    cell: ({ published }) => (
                      <Tag tone={published ? "good" : "quiet"}>{published ? "published" : "private"}</Tag>
                    ),
                  },
                  {
                    title: "Actions",
                    kind: "number",
                    cell: (source) =>
                      member && (
                        <Group gap="xs" justify="flex-end" wrap="nowrap">
                          <Link to="/new" search={{ source: String(source.id) }}>
                            Run
                          </Link>
                          {mayManage(source) && publishing(source)}
                        </Group>
                      ),
                  },
                ]}
              />
              <Pager page={page} />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}
