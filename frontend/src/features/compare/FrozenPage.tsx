import { Link, useNavigate } from "@tanstack/react-router";

import type { Comparison } from "@/api/types";
import { dateTime } from "@/lib/format";
import type { Search } from "@/lib/search";
import { Copy } from "@/ui/Copy";
import { Delete } from "@/ui/Delete";
import { Page } from "@/ui/Page";
import { Loaded } from "@/ui/states";
import { usePathPart } from "@/ui/useUrlState";

import { ExportMenu } from "./actions";
import { permalinkDeletion, useFrozen } from "./queries";
import { Result } from "./Result";

function searchOf(view: Comparison["view"]): Search {
  return Object.fromEntries(Object.entries(view).map(([name, value]) => [name, String(value ?? "")]));
}

export function FrozenPage() {
  const id = usePathPart("id");
  const frozen = useFrozen(id);
  const navigate = useNavigate();
  return (
    <Page
      title="Frozen comparison"
      about={
        frozen.data && (
          <>
            As it was on {dateTime(frozen.data.made_at)}. These figures never change.{" "}
            <Link to="/" search={searchOf(frozen.data.comparison.view)}>
              See today's
            </Link>
            .
          </>
        )
      }
      actions={
        frozen.data && (
          <>
            <Copy value={location.href} size="xs">
              Copy the link
            </Copy>
            <ExportMenu address={(format) => `/api/v1/permalinks/${id}/export/${format}`} />
            {frozen.data.may_delete && (
              <Delete
                action="Delete"
                deletion={permalinkDeletion(id)}
                onDone={() => void navigate({ to: "/" })}
              />
            )}
          </>
        )
      }
    >
      <Loaded query={frozen}>{({ comparison }) => <Result comparison={comparison} />}</Loaded>
    </Page>
  );
}
