import { Stack, Text } from "@mantine/core";
import { Link } from "@tanstack/react-router";

import { isRefusal } from "@/api/client";
import type { Comparison } from "@/api/types";
import { useRole } from "@/features/auth/queries";
import { JobBar } from "@/features/jobs/parts";
import { useJobUnderWay, useLiveResults } from "@/features/jobs/queries";
import { StarterProgress, useStarter } from "@/features/jobs/Starter";
import { keysOf } from "@/lib/lists";
import { oneOf, type Search } from "@/lib/search";
import { JobLink } from "@/ui/links";
import { Page } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { useUrlState } from "@/ui/useUrlState";

import { ExportMenu, FreezeButton, QueueMissing } from "./actions";
import classes from "./compare.module.css";
import { Filters } from "./Filters";
import { useComparison } from "./queries";
import { Result } from "./Result";
import { Toolbar } from "./Toolbar";
import { type Change, DISPLAYS, FILTERS, queryOf, switchTo, withOpeningView } from "./view";

export function ComparePage() {
  const [inUrl, changeUrl] = useUrlState();
  const search = withOpeningView(inUrl);
  const change: Change = (changed) => changeUrl({ ...search, ...changed });
  const query = queryOf(search);
  const result = useComparison(query);
  const drawn = Boolean(result.data?.rows.length);
  const display = oneOf(search.view, keysOf(DISPLAYS)) ?? "bars";

  return (
    <Page
      title="Compare"
      actions={
        <>
          <Progress />
          {result.data && <QueueMissing query={query} />}
          <FreezeButton query={query} disabled={!drawn} />
          <ExportMenu address={(format) => `/api/v1/comparison/export/${format}${query}`} disabled={!drawn} />
        </>
      }
    >
      <StarterProgress />
      <div className={classes.layout}>
        <Filters search={search} comparison={result.data} waiting={result.isPending} onChange={change} />
        <Stack gap="sm" miw={0}>
          <nav className={classes.tabs} aria-label="Views">
            {keysOf(DISPLAYS).map((view) => (
              <button
                key={view}
                type="button"
                aria-pressed={view === display}
                onClick={() => change(switchTo(view))}
              >
                {DISPLAYS[view]}
              </button>
            ))}
          </nav>
          <Loaded query={result}>
            {(comparison) => (
              <div aria-busy={result.isPlaceholderData} className={classes.result}>
                <Result
                  comparison={comparison}
                  onChange={change}
                  toolbar={<Toolbar search={search} comparison={comparison} onChange={change} />}
                  empty={<NoResults search={search} comparison={comparison} />}
                />
              </div>
            )}
          </Loaded>
          {isRefusal(result.error) && <Link to="/">Start from the default view</Link>}
        </Stack>
      </div>
    </Page>
  );
}

/** Apart from the page, so that news of a job does not draw every figure again. */
function Progress() {
  useLiveResults();
  const job = useJobUnderWay();
  if (!job) return null;
  return (
    <div style={{ width: 240 }}>
      <Text size="xs" truncate>
        <JobLink id={job.id}>{job.name}</JobLink> is {job.state}
      </Text>
      <JobBar job={job} />
    </div>
  );
}

function NoResults({ search, comparison }: { search: Search; comparison: Comparison }) {
  const starter = useStarter();
  const waiting = useJobUnderWay() ?? (starter && !starter.paused && starter.done < starter.total);
  const maySubmit = useRole("member");
  if (comparison.notes.some((note) => note.includes("is left out")))
    return <Empty title="These results have no such figure">Choose another metric or board.</Empty>;
  if (comparison.view.view === "slowdown" && comparison.boards.length > 0)
    return (
      <Empty title="This needs cycle counts from two boards">
        {maySubmit ? "The button above queues the missing runs." : "A member can queue the missing runs."}
      </Empty>
    );
  if (keysOf(FILTERS).some((name) => search[name]) || search.operation) {
    return (
      <Empty title="No result matches these filters">
        <Link to="/" search={{ view: search.view, metric: search.metric }}>
          Clear the filters
        </Link>
      </Empty>
    );
  }
  return (
    <Empty title="No results yet">
      {waiting ? "They appear here as runs finish." : maySubmit && <Link to="/new">Submit a job</Link>}
    </Empty>
  );
}
