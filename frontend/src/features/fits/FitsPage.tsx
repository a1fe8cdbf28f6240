import { Anchor, Text } from "@mantine/core";
import { Link } from "@tanstack/react-router";

import type { Schemas } from "@/api/types";
import { useLiveResults } from "@/features/jobs/queries";
import { StarterProgress } from "@/features/jobs/Starter";
import { count } from "@/lib/format";
import { parseSearch, type Search } from "@/lib/search";
import { Page, Section } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { useUrlState } from "@/ui/useUrlState";

import { BudgetForm, DEFAULTS, RANKS } from "./BudgetForm";
import { Candidates } from "./Candidates";
import { Missing } from "./Missing";
import { useFitting } from "./queries";

interface Props {
  fitting: Schemas["FitsResult"];
  onChange: (change: Search) => void;
}

/** Budgets that differ only in their limits and ranking need the same runs. */
function runsNeededBy(budget: Schemas["Constraints"]): string {
  return JSON.stringify({ ...budget, ram: null, flash: null, ms: null, rank: null, leaky: null });
}

export function FitsPage() {
  const [search, change] = useUrlState();
  const asked = Object.fromEntries(
    Object.entries(DEFAULTS).map(([name, value]) => [name, search[name] || value]),
  );
  const result = useFitting(asked);
  useLiveResults();
  return (
    <Page
      title="What fits?"
      about="Give a board, a packet and budgets. Time is for one packet under a new key, setups included."
    >
      <BudgetForm asked={asked} onChange={change} />
      <Loaded query={result}>
        {(fitting) => (
          <>
            <Missing
              key={runsNeededBy(fitting.budget)}
              asked={asked}
              fitting={fitting}
              current={!result.isPlaceholderData}
            />
            {fitting.missing.length > 0 && <StarterProgress />}
            <Answer fitting={fitting} onChange={change} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Answer({ fitting, onChange }: Props) {
  const { fits, undecided, near_misses, missing, budget } = fitting;
  const listed = [...fits, ...undecided, ...near_misses];
  return (
    <>
      <Section
        title={
          fits.length > 0 ? `${count(fits.length)} that ${fits.length === 1 ? "fits" : "fit"}` : "What fits"
        }
        about={fits.length > 0 && `${RANKS[budget.rank]} first.`}
        actions={
          fits.length > 0 && (
            <Link to="/" search={parseSearch(fitting.comparison)}>
              Compare and export
            </Link>
          )
        }
      >
        {fits.length > 0 ? (
          <Candidates board={budget.board} label="Fits" candidates={fits} />
        ) : (
          <Empty title={missing.length > 0 ? "No answer yet" : "Nothing fits these budgets"}>
            {missing.length > 0 && "What fits appears here as the missing runs finish."}
          </Empty>
        )}
        <LeftOut fitting={fitting} onChange={onChange} />
      </Section>
      {undecided.length > 0 && (
        <Section
          title={`Not timed at ${count(budget.bytes)} B`}
          about="They fit the memory, but no run says whether they are fast enough."
        >
          <Candidates board={budget.board} label="Not timed" candidates={undecided} />
        </Section>
      )}
      {near_misses.length > 0 && (
        <Section title="Near misses" about="Within twice every budget, the nearest first.">
          <Candidates board={budget.board} label="Near misses" candidates={near_misses} />
        </Section>
      )}
      <Text size="xs" c="dimmed">
        {listed.some(({ authenticated }) => authenticated === false) &&
          "With no integrity, an attacker can change a packet unnoticed unless you add a MAC. "}
        {listed.some(({ certainty }) => certainty === "at-most") &&
          `A time with "at most" is that of a longer packet than ${count(budget.bytes)} B. `}
        RAM is static data, context and the deepest stack, without the packet itself.
      </Text>
    </>
  );
}

function LeftOut({ fitting: { left_out }, onChange }: Props) {
  if (left_out.length === 0) return null;
  return (
    <Text size="sm" c="dimmed">
      Left out:{" "}
      {left_out.map(({ reason, text, option }, at) => (
        <span key={reason}>
          {text}
          {option && (
            <>
              {" "}
              <Anchor
                component="button"
                inherit
                underline="always"
                aria-label={`Show ${text}`}
                onClick={() => onChange({ [option]: "true" })}
              >
                (show)
              </Anchor>
            </>
          )}
          {at < left_out.length - 1 ? "; " : "."}
        </span>
      ))}
    </Text>
  );
}
