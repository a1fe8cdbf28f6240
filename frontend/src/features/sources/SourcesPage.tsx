import { Text } from "@mantine/core";
import { Link } from "@tanstack/react-router";

import type { Source } from "@/api/types";
import { useMayManage, useRole } from "@/features/auth/queries";
import { bytes, plural } from "@/lib/format";
import { pageOf } from "@/lib/search";
import { Page } from "@/ui/Page";
import { Rename } from "@/ui/Rename";
import { Empty, Loaded } from "@/ui/states";
import { useUrlState } from "@/ui/useUrlState";

import { Dropzone } from "./Dropzone";
import { useQuota, useRenameSource, useSources } from "./queries";
import { SourceTable } from "./SourceTable";

export function SourcesPage() {
  const [search] = useUrlState();
  const of = Number(search.versions);
  return of ? <Versions id={of} page={pageOf(search)} /> : <Newest page={pageOf(search)} />;
}

function Newest({ page }: { page: number }) {
  const sources = useSources(page);
  const member = useRole("member");
  const quota = useQuota().data;
  return (
    <Page
      title="Sources"
      about="Uploaded code, in its newest version. It is private to its owner and the admins, unless it is published or its project is shared."
    >
      {member && <Dropzone />}
      <Loaded query={sources}>
        {(listed) =>
          listed.total === 0 ? (
            <Empty title="No sources yet">
              <code>cipherbed new my-cipher</code> writes one to start from.
            </Empty>
          ) : (
            <SourceTable page={listed} />
          )
        }
      </Loaded>
      {member && quota && (
        <Text size="xs" c="dimmed">
          Your sources take {bytes(quota.used_bytes)} of your {bytes(quota.max_bytes)}.
        </Text>
      )}
    </Page>
  );
}

function Versions({ id, page }: { id: number; page: number }) {
  const versions = useSources(page, id);
  const mayManage = useMayManage();
  const [first] = versions.data?.items ?? [];
  return (
    <Page
      title={first?.source_name ?? "Source"}
      about={
        <>
          {first && `${plural(first.versions, "version")} by ${first.owner}, newest first. `}
          <Link to="/sources">All sources</Link>
        </>
      }
      actions={first && mayManage(first) && <RenameSource source={first} />}
    >
      <Loaded query={versions}>{(listed) => <SourceTable page={listed} versionsOf={id} />}</Loaded>
    </Page>
  );
}

function RenameSource({ source }: { source: Source }) {
  return (
    <Rename
      name={source.source_name}
      about="If its owner has a source of that name, the two become one."
      rename={useRenameSource(source.id)}
    />
  );
}
