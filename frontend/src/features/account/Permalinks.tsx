import { Link } from "@tanstack/react-router";

import { permalinkDeletion, usePermalinks } from "@/features/compare/queries";
import { dateTime } from "@/lib/format";
import { DataTable } from "@/ui/DataTable";
import { Delete } from "@/ui/Delete";
import { Section } from "@/ui/Page";

/** Nothing for a user who has made none. */
export function Permalinks() {
  const links = usePermalinks().data?.items ?? [];
  if (links.length === 0) return null;
  return (
    <Section title="Permalinks">
      <DataTable
        label="Permalinks"
        rows={links}
        rowKey={(link) => link.id}
        atFirst={10}
        columns={[
          {
            title: "Comparison",
            cell: ({ id, title }) => (
              <Link to="/frozen/$id" params={{ id }}>
                {title}
              </Link>
            ),
          },
          { title: "Made by", cell: (link) => link.owner },
          { title: "Made", kind: "nowrap", cell: (link) => dateTime(link.made_at) },
          {
            title: "Actions",
            kind: "number",
            cell: ({ id }) => <Delete action="Delete" size="compact-xs" deletion={permalinkDeletion(id)} />,
          },
        ]}
      />
    </Section>
  );
}
