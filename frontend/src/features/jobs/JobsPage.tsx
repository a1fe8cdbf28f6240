import { Checkbox } from "@mantine/core";
import { Link } from "@tanstack/react-router";

import { useRole } from "@/features/auth/queries";
import { dateTime, duration, optional } from "@/lib/format";
import { pageOf } from "@/lib/search";
import { DataTable } from "@/ui/DataTable";
import { JobLink } from "@/ui/links";
import { Page } from "@/ui/Page";
import { Pager } from "@/ui/Pager";
import { Empty, Loaded } from "@/ui/states";
import { useUrlState } from "@/ui/useUrlState";

import { JobBar, JobState, Outcomes } from "./parts";
import { useJobs } from "./queries";

export function JobsPage() {
  const [search, change] = useUrlState();
  const mine = search.owner === "me";
  const jobs = useJobs(pageOf(search), mine);
  const maySubmit = useRole("member");
  return (
    <Page
      title="Jobs"
      actions={
        maySubmit && (
          <Checkbox
            label="Only mine"
            checked={mine}
            onChange={() => change({ owner: mine ? "" : "me", page: "" })}
          />
        )
      }
    >
      <Loaded query={jobs}>
        {(page) =>
          page.total === 0 ? (
            <Empty title="No jobs yet">{maySubmit && <Link to="/new">Submit one</Link>}</Empty>
          ) : (
            <>
              <DataTable
                label="Jobs"
                rows={page.items}
                rowKey={(job) => job.id}
                columns={[
                  {
                    title: "Name",
                    minWidth: "11rem",
                    cell: (job) => (
                      <div className="anywhere">
                        <JobLink id={job.id}>{job.name}</JobLink>
                      </div>
                    ),
                  },
                  { title: "No.", cell: (job) => job.id },
                  { title: "State", cell: (job) => <JobState job={job} /> },
                  { title: "Runs", cell: (job) => <JobBar job={job} /> },
                  { title: "Outcomes", cell: (job) => <Outcomes job={job} /> },
                  { title: "Owner", cell: (job) => job.owner },
                  { title: "Submitted", kind: "nowrap", cell: (job) => dateTime(job.created_at) },
                  {
                    title: "Took",
                    kind: "number",
                    cell: (job) => optional(job.finished_at, (end) => duration(job.created_at, end)),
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
