import { Group, NativeSelect, SimpleGrid, Text } from "@mantine/core";
import { Link } from "@tanstack/react-router";

import { useMayManage } from "@/features/auth/queries";
import { plural } from "@/lib/format";
import { groupBy, keysOf, naturally, unique } from "@/lib/lists";
import { oneOf, pageOf, type Search } from "@/lib/search";
import { Page } from "@/ui/Page";
import { Pager } from "@/ui/Pager";
import { Empty, Loaded } from "@/ui/states";
import { useUrlState } from "@/ui/useUrlState";

import { Commits } from "./Commits";
import { Figures } from "./Figures";
import { type History, METRICS } from "./history";
import { LEGEND } from "./lineOption";
import { Members } from "./Members";
import { useHistory } from "./queries";
import { Steps } from "./Steps";

const LENGTHS = ["20", "50", "200", "500"] as const;
const BENCHMARKS_ON_A_PAGE = 5;
const ALL = { value: "", label: "All" };

function lengthOf(search: Search): string {
  return oneOf(search.commits, LENGTHS) ?? "50";
}

export function HistoryPage() {
  const [{ project }] = useUrlState();
  if (project) return <Project key={project} project={project} />;
  return (
    <Page title="History">
      <Empty title="No project is chosen">
        <Link to="/projects">Choose one</Link>
      </Empty>
    </Page>
  );
}

function Project({ project }: { project: string }) {
  const [search] = useUrlState();
  const { owner, branch } = search;
  const history = useHistory({ project, owner, branch, limit: Number(lengthOf(search)) });
  const { data } = history;
  const mayManage = useMayManage();
  const about =
    data &&
    `${data.more ? "The newest " : ""}${plural(data.commits.length, "commit")}, submitted by ${data.owner}`;
  return (
    <Page title={project} about={about}>
      <Loaded query={history}>{(loaded) => <Charts history={loaded} />}</Loaded>
      {data && mayManage(data) && <Members project={project} owner={data.owner} />}
    </Page>
  );
}

function Charts({ history: { branch, branches, commits, series } }: { history: History }) {
  const [search, change] = useUrlState();
  const names = unique(series.map(({ benchmark }) => benchmark)).sort(naturally);
  const metrics = keysOf(METRICS).filter((name) => series.some(({ metric }) => metric === name));
  const [benchmark, metric] = [oneOf(search.benchmark, names), oneOf(search.metric, metrics)];
  const chosen = series.filter(
    (one) => one.benchmark === (benchmark ?? one.benchmark) && one.metric === (metric ?? one.metric),
  );
  const groups = [...groupBy(chosen, (one) => `${one.benchmark} ${one.basis}`)];
  const page = Math.min(pageOf(search), Math.ceil(groups.length / BENCHMARKS_ON_A_PAGE));
  const offset = (page - 1) * BENCHMARKS_ON_A_PAGE;

  const select = (name: string, label: string, value: string | undefined, data: (string | typeof ALL)[]) => (
    <NativeSelect
      size="xs"
      label={label}
      value={value ?? ""}
      data={data}
      onChange={(event) => change({ [name]: event.target.value, page: "" })}
    />
  );
  return (
    <>
      <SimpleGrid cols={{ base: 2, sm: 4 }} spacing={8}>
        {branch && select("branch", "Branch", branch, branches)}
        {select("benchmark", "Benchmark", benchmark, [ALL, ...names])}
        {select("metric", "Metric", metric, [
          ALL,
          ...metrics.map((value) => ({ value, label: METRICS[value].title })),
        ])}
        {select("commits", "Commits", lengthOf(search), [...LENGTHS])}
      </SimpleGrid>
      <Commits commits={commits} />
      {groups.length === 0 ? (
        <Empty title="No figures yet">They appear once a run has passed.</Empty>
      ) : (
        <>
          <Steps all={chosen} commits={commits} />
          <Group gap="md" style={{ rowGap: 0 }}>
            {LEGEND.map(({ sign, color, meaning }) => (
              <Text key={meaning} size="xs" c="dimmed">
                <span aria-hidden style={{ color }}>
                  {sign}
                </span>{" "}
                {meaning}
              </Text>
            ))}
          </Group>
          {groups.slice(offset, offset + BENCHMARKS_ON_A_PAGE).map(([key, all]) => (
            <Figures key={key} all={all} commits={commits} />
          ))}
          <Pager page={{ total: groups.length, limit: BENCHMARKS_ON_A_PAGE, offset }} />
        </>
      )}
    </>
  );
}
