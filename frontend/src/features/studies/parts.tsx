import { Group } from "@mantine/core";

import type { Schemas } from "@/api/types";
import { BasisTag } from "@/features/catalog/BasisTag";
import { useBoardName } from "@/features/catalog/queries";
import { count, words } from "@/lib/format";
import { keysOf } from "@/lib/lists";
import { Tag, type Tone } from "@/ui/tags";
import { Facts } from "@/ui/text";

type Standing = Schemas["StudyConclusion"]["standing"];

const TONES: Record<Standing, Tone> = { holds: "good", "does-not-hold": "bad", "no-data": "quiet" };
const COUNTED: Record<Standing, [one: string, many: string]> = {
  holds: ["holds", "hold"],
  "does-not-hold": ["does not hold", "do not hold"],
  "no-data": ["has no data", "have no data"],
};

export function StandingTag({ standing }: { standing: Standing }) {
  return <Tag tone={TONES[standing]}>{words(standing)}</Tag>;
}

export function StudyFacts({ study }: { study: Schemas["StudySummary"] }) {
  return (
    <Facts
      facts={{
        Conclusions: Object.values(study.standings).some(Boolean) && <Standings study={study} />,
        Figures: `${count(study.our_figures)} of ${count(study.published_figures)} repeated`,
        Boards: <Boards study={study} />,
      }}
    />
  );
}

function Standings({ study }: { study: Schemas["StudySummary"] }) {
  return (
    <Group gap={4}>
      {keysOf(TONES).map((standing) => {
        const amount = study.standings[standing];
        return amount ? (
          <Tag key={standing} tone={TONES[standing]}>
            {amount} {COUNTED[standing][amount === 1 ? 0 : 1]}
          </Tag>
        ) : null;
      })}
    </Group>
  );
}

function Boards({ study }: { study: Schemas["StudySummary"] }) {
  const boardName = useBoardName();
  return (
    <Group gap="sm" style={{ rowGap: 0 }}>
      {study.boards.map(({ board, basis, cpu }) => (
        <span key={board} className="nowrap" title={cpu ?? undefined}>
          {boardName(board)} <BasisTag basis={basis} board={board} />
        </span>
      ))}
    </Group>
  );
}

/** Words between backticks are set as code. */
export function Prose({ children }: { children: string }) {
  return children.split("`").map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part));
}
