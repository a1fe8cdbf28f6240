import type { Basis } from "@/api/types";

import { useCatalog } from "./queries";

const BASES: Record<Basis, string> = {
  measured: "real hardware",
  simulated: "cycle-exact emulation",
  modelled: "exact instruction counts, estimated cycles, no caches",
  published: "taken from a paper",
};

interface Props {
  basis: Basis | null;
  /** A board type's slug. */
  board: string | undefined;
}

/** With the error of the board's cycle model, if it states one. */
function useBasisWords({ basis, board }: Props): { text: string; meaning: string } {
  const isModelled = basis === "modelled";
  const error = useCatalog(isModelled).data?.boards.find(({ slug }) => slug === board)?.model_error;
  if (!isModelled || !error) return { text: basis ?? "", meaning: basis ? BASES[basis] : "" };
  const percent = `${String(Math.round(100 * error))}%`;
  return {
    text: `${basis} ±${percent}`,
    meaning: `estimated cycles, within ${percent} of the chip with no wait states`,
  };
}

export function BasisTag(props: Props) {
  const { text, meaning } = useBasisWords(props);
  return (
    props.basis && (
      <span className="basis" data-basis={props.basis} title={meaning}>
        {text}
      </span>
    )
  );
}

export function BasisExplained(props: Props) {
  return (
    <span>
      <BasisTag {...props} />: {useBasisWords(props).meaning}
    </span>
  );
}
