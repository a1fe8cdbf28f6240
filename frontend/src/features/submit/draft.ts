// The form's state, the choices that apply to it, and the request that it comes to.
import type { Algorithm, Board, Catalog, JobRequest, Schemas, Source } from "@/api/types";
import { kindOf, operationsOf } from "@/features/catalog/kinds";
import { groupBy, naturally, unique } from "@/lib/lists";
import { listed, mistakeInList, notWhole } from "@/lib/numbers";

export interface Draft {
  algorithms: string[];
  /** With one, `algorithms` has what it implements, or nothing if it is a new algorithm. */
  source: Source | null;
  boards: string[];
  /** `any`, `real`, `emulated`, or a board's `unitKey`. */
  where: string;
  implementations: string[];
  compilers: string[];
  optimisations: string[];
  keyBits: string[];
  ivBits: string[];
  operations: string[];
  options: Record<string, string[]>;
  workloads: Record<string, string[]>;
  quick: boolean;
  profile: boolean;
  lengths: string;
  aadLengths: string;
  samples: string;
  seed: string;
  maxCycles: string;
  name: string;
}

export const DEFAULT_SEED = "1";

export const EMPTY_DRAFT: Draft = {
  algorithms: [],
  source: null,
  boards: [],
  where: "any",
  implementations: [],
  compilers: [],
  optimisations: [],
  keyBits: [],
  ivBits: [],
  operations: [],
  options: {},
  workloads: {},
  quick: false,
  profile: false,
  lengths: "",
  aadLengths: "",
  samples: "",
  seed: "",
  maxCycles: "",
  name: "",
};

type Axis = Pick<Schemas["OptionInfo"], "name" | "description" | "values">;

export interface Choices {
  implementations: string[];
  keyBits: string[];
  ivBits: string[];
  operations: string[];
  options: Axis[];
  workloads: Axis[];
  canScale: boolean;
  takesMessage: boolean;
  takesAad: boolean;
}

export const unitKey = (board: Board) => `${board.lab}/${board.name}`;

/** Whether the draft names one board, and that board has been retired or renamed. */
export function unitIsGone({ where }: Draft, units: Board[]): boolean {
  return !["any", "real", "emulated", ...units.map(unitKey)].includes(where);
}

export function withSource(source: Source): Pick<Draft, "source" | "algorithms"> {
  return { source, algorithms: source.namesake ? [source.namesake] : [] };
}

const among = (chosen: string[], offered: string[]) => chosen.filter((value) => offered.includes(value));

function merged(axes: Axis[]): Axis[] {
  return [...groupBy(axes, ({ name }) => name)].map(([name, alike]) => ({
    name,
    description: alike[0].description,
    values: unique(alike.flatMap((axis) => axis.values)),
  }));
}

/** The values that were chosen, as the catalogue types them. An axis with none is left out. */
function chosenOf(axes: Axis[], chosen: Record<string, string[]>): Record<string, Axis["values"]> {
  return Object.fromEntries(
    axes
      .map(
        ({ name, values }) =>
          [name, values.filter((value) => chosen[name]?.includes(String(value)))] as const,
      )
      .filter(([, values]) => values.length > 0),
  );
}

export function choicesFor(draft: Draft, catalog: Catalog): Choices {
  const algorithms = catalog.algorithms.filter(({ slug }) => draft.algorithms.includes(slug));
  const sizes = (of: (algorithm: Algorithm) => number[]) =>
    unique(algorithms.flatMap(of)).map(String).sort(naturally);
  const offered = algorithms.flatMap((algorithm) => algorithm.implementations);
  const named = offered.filter(({ name }) => draft.implementations.includes(name));
  const library = {
    implementations: unique(offered.map(({ name }) => name)),
    keyBits: sizes((algorithm) => algorithm.key_bits),
    ivBits: sizes((algorithm) => algorithm.iv_bits),
    operations: operationsOf(algorithms),
    options: merged((named.length ? named : offered).flatMap((one) => one.options)),
    workloads: merged(algorithms.flatMap((algorithm) => algorithm.workloads)),
    canScale: algorithms.some((algorithm) => kindOf(catalog, algorithm)?.can_scale),
    takesMessage: algorithms.some((algorithm) => kindOf(catalog, algorithm)?.takes_lengths),
    takesAad: algorithms.some((algorithm) => algorithm.takes_aad),
  };
  const { source } = draft;
  if (!source) return library;
  const asNew = {
    keyBits: source.key_bits.map(String),
    takesMessage: kindOf(catalog, source)?.takes_lengths ?? false,
    takesAad: kindOf(catalog, source)?.may_take_aad ?? false,
  };
  return {
    ...library,
    ...(algorithms.length ? {} : asNew),
    implementations: source.implementations.length > 1 ? source.implementations : [],
    options: [],
  };
}

/** The draft without what was chosen for algorithms that have since been dropped. */
export function applicable(draft: Draft, choices: Choices): Draft {
  const still = (axes: Axis[], chosen: Record<string, string[]>) =>
    Object.fromEntries(axes.map(({ name, values }) => [name, among(chosen[name] ?? [], values.map(String))]));
  return {
    ...draft,
    implementations: among(draft.implementations, choices.implementations),
    keyBits: among(draft.keyBits, choices.keyBits),
    ivBits: among(draft.ivBits, choices.ivBits),
    operations: among(draft.operations, choices.operations),
    options: still(choices.options, draft.options),
    workloads: still(choices.workloads, draft.workloads),
    quick: draft.quick && choices.canScale,
    lengths: choices.takesMessage ? draft.lengths : "",
    aadLengths: choices.takesAad ? draft.aadLengths : "",
    maxCycles: draft.source ? draft.maxCycles : "",
  };
}

const MAX_MESSAGE_BYTES = 65_536;

/** Only what cannot be sent at all. The server knows the limits, and the preview shows its words. */
export function mistakesIn(
  draft: Draft,
): Record<"lengths" | "aadLengths" | "samples" | "seed" | "maxCycles", string | undefined> {
  const single = (text: string) => (text.trim() ? notWhole(text.trim()) : undefined);
  return {
    lengths: mistakeInList(draft.lengths, MAX_MESSAGE_BYTES),
    aadLengths: mistakeInList(draft.aadLengths, MAX_MESSAGE_BYTES),
    samples: single(draft.samples),
    seed: single(draft.seed),
    maxCycles: single(draft.maxCycles),
  };
}

/** Null while the draft is incomplete or mistaken. */
export function requestOf(draft: Draft, choices: Choices, units: Board[]): JobRequest | null {
  const unit = units.find((board) => unitKey(board) === draft.where);
  const boards = unit ? [unit.type] : draft.boards;
  const named = draft.algorithms.length > 0 || draft.source;
  if (unitIsGone(draft, units)) return null;
  if (!named || !boards.length || Object.values(mistakesIn(draft)).some(Boolean)) return null;
  return {
    algorithms: draft.algorithms,
    source: draft.source?.digest ?? null,
    boards,
    implementations: draft.implementations,
    compilers: draft.compilers,
    optimisations: draft.optimisations,
    options: chosenOf(choices.options, draft.options),
    workloads: chosenOf(choices.workloads, draft.workloads),
    quick: draft.quick,
    profile: draft.profile,
    key_bits: draft.keyBits.map(Number),
    iv_bits: draft.ivBits.map(Number),
    bytes: unique(listed(draft.lengths).map(Number)),
    aad_bytes: unique(listed(draft.aadLengths).map(Number)),
    operations: draft.operations,
    samples: draft.samples.trim() ? Number(draft.samples) : null,
    seed: Number(draft.seed.trim() || DEFAULT_SEED),
    max_cycles: draft.maxCycles.trim() ? Number(draft.maxCycles) : null,
    basis: draft.where === "real" || draft.where === "emulated" ? draft.where : null,
    lab: unit?.lab ?? null,
    unit: unit?.name ?? null,
    name: draft.name.trim() || null,
    priority: "normal",
  };
}

/** One sample of all that a source has, on one board. */
export function trialRequest(source: Source, board: string, catalog: Catalog): JobRequest | null {
  const draft = { ...EMPTY_DRAFT, source, boards: [board], samples: "1", name: "Check of a manifest" };
  return requestOf(draft, choicesFor(draft, catalog), []);
}
