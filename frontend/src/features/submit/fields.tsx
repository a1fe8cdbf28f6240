import { Button, Checkbox, Group, MultiSelect, NativeSelect, SimpleGrid, TextInput } from "@mantine/core";

import type { Board, Catalog } from "@/api/types";
import { nameWithStatus } from "@/features/catalog/keySizes";
import { algorithmChoices, kindsOf } from "@/features/catalog/kinds";
import { useCompilers } from "@/features/catalog/queries";
import { filterAlgorithms } from "@/features/catalog/search";
import { Dropzone } from "@/features/sources/Dropzone";
import { words } from "@/lib/format";
import { unique } from "@/lib/lists";
import { Section } from "@/ui/Page";

import { type Choices, DEFAULT_SEED, type Draft, mistakesIn, unitIsGone, unitKey, withSource } from "./draft";
import { SourceFields } from "./SourceFields";

interface Props {
  draft: Draft;
  onChange: (change: Partial<Draft>) => void;
}

export function AlgorithmFields({ draft, onChange, catalog }: Props & { catalog: Catalog }) {
  if (draft.source) {
    return (
      <SourceFields
        key={draft.source.id}
        onReplace={(source) => onChange(withSource(source))}
        source={draft.source}
        catalog={catalog}
        algorithm={draft.algorithms[0]}
        onChange={(algorithm) => onChange({ algorithms: algorithm ? [algorithm] : [] })}
        onRemove={() => onChange({ source: null, algorithms: [] })}
      />
    );
  }
  const featured = catalog.algorithms.filter((algorithm) => algorithm.featured);
  const adder = (title: string, kind?: string) => {
    const slugs = featured.filter((algorithm) => !kind || algorithm.kind === kind).map(({ slug }) => slug);
    return (
      <Button
        key={title}
        variant="default"
        size="compact-xs"
        onClick={() => onChange({ algorithms: unique([...draft.algorithms, ...slugs]) })}
      >
        + {title} ({slugs.length})
      </Button>
    );
  };
  return (
    <Section title="What to run">
      <MultiSelect
        label="Algorithms"
        placeholder="Search by name"
        searchable
        selectFirstOptionOnChange
        nothingFoundMessage="No such algorithm"
        filter={filterAlgorithms}
        data={algorithmChoices(catalog, catalog.algorithms, nameWithStatus)}
        value={draft.algorithms}
        onChange={(algorithms) => onChange({ algorithms })}
      />
      <Group gap={6}>
        {adder("All")}
        {kindsOf(catalog, featured).map(({ title, name }) => adder(title, name))}
        {draft.algorithms.length > 0 && (
          <Button variant="default" size="compact-xs" onClick={() => onChange({ algorithms: [] })}>
            Clear
          </Button>
        )}
      </Group>
      <Dropzone forgetOn={draft.algorithms.join()} onUploaded={(source) => onChange(withSource(source))} />
    </Section>
  );
}

export function BoardFields({
  draft,
  onChange,
  catalog,
  units,
}: Props & { catalog: Catalog; units: Board[] }) {
  const unit = units.find((board) => unitKey(board) === draft.where);
  const online = (type: string) => units.filter((board) => board.type === type && board.state !== "offline");
  return (
    <Section title="Where">
      <Checkbox.Group
        label="Board types"
        value={unit ? [unit.type] : draft.boards}
        onChange={(boards) => onChange({ boards })}
      >
        <SimpleGrid cols={{ base: 2, sm: 3 }} mt={6}>
          {catalog.boards.map(({ slug, name }) => (
            <Checkbox
              key={slug}
              value={slug}
              label={name}
              disabled={unit !== undefined}
              description={unique(online(slug).map((board) => board.basis)).join(", ") || "none online"}
            />
          ))}
        </SimpleGrid>
      </Checkbox.Group>
      <NativeSelect
        label="Run on"
        maw={380}
        value={draft.where}
        onChange={(event) => onChange({ where: event.target.value })}
        data={[
          { value: "any", label: "Any board of each type" },
          { value: "real", label: "Real hardware only" },
          { value: "emulated", label: "Emulated boards only" },
          ...(unitIsGone(draft, units) ? [{ value: draft.where, label: `${draft.where} (not found)` }] : []),
          {
            group: "One board",
            items: units.map((board) => ({
              value: unitKey(board),
              label: `${board.name} in lab ${board.lab} (${board.basis}${board.state === "offline" ? ", offline" : ""})`,
            })),
          },
        ]}
      />
    </Section>
  );
}

export function DetailFields({ draft, onChange, choices }: Props & { choices: Choices }) {
  const mistakes = mistakesIn(draft);
  const offered = { compilers: [], optimisations: [], ...useCompilers().data, ...choices };
  const list = (
    field: "implementations" | "keyBits" | "ivBits" | "operations" | "compilers" | "optimisations",
    label: string,
    unset: string,
    show: (value: string) => string = String,
  ) =>
    offered[field].length > 0 && (
      <MultiSelect
        label={label}
        placeholder={draft[field].length ? undefined : unset}
        value={draft[field]}
        data={offered[field].map((value) => ({ value, label: show(value) }))}
        onChange={(values) => onChange({ [field]: values })}
      />
    );
  const axes = (field: "options" | "workloads", title: string) =>
    choices[field].map(({ name, description, values }) => (
      <MultiSelect
        key={name}
        label={`${title}: ${name}`}
        description={description}
        inputWrapperOrder={["label", "input", "description"]}
        placeholder={draft[field][name]?.length ? undefined : "Default"}
        data={unique(values.map(String))}
        value={draft[field][name] ?? []}
        onChange={(chosen) => onChange({ [field]: { ...draft[field], [name]: chosen } })}
      />
    ));
  const text = (field: keyof typeof mistakes) => ({
    value: draft[field],
    error: mistakes[field],
    onChange: (event: { target: { value: string } }) => onChange({ [field]: event.target.value }),
  });
  return (
    <Section
      title="Details"
      about="Those that apply to the chosen algorithms. What is left empty takes each one's defaults."
    >
      <SimpleGrid cols={{ base: 1, xs: 2, lg: 3 }} verticalSpacing="xs">
        {list("implementations", "Implementations", "All that suit each board")}
        {list("keyBits", "Key bits", "Defaults")}
        {list("ivBits", "IV bits", "Default")}
        {list("operations", "Operations", "Defaults", words)}
        {list("compilers", "Compilers", "gcc")}
        {list("optimisations", "Optimisation", "Each board's usual", (level) => `-O${level}`)}
        {choices.takesMessage && (
          <TextInput label="Message bytes" placeholder="Default, or as in 16 128 1024" {...text("lengths")} />
        )}
        {choices.takesAad && (
          <TextInput
            label="Associated data, bytes"
            placeholder="None, or as in 0 16"
            {...text("aadLengths")}
          />
        )}
        <TextInput label="Samples" placeholder="Default" inputMode="numeric" {...text("samples")} />
        <TextInput label="Seed" placeholder={DEFAULT_SEED} inputMode="numeric" {...text("seed")} />
        {draft.source && (
          <TextInput
            label="Cycles for one call, at most"
            placeholder="Default"
            inputMode="numeric"
            {...text("maxCycles")}
          />
        )}
        {axes("workloads", "Workload")}
        {axes("options", "Option")}
      </SimpleGrid>
      {choices.canScale && (
        <Checkbox
          label="Quick"
          description="Time a part of key generations and transfers, and scale it up. The results are marked as scaled."
          checked={draft.quick}
          onChange={(event) => onChange({ quick: event.target.checked })}
        />
      )}
      <Checkbox
        label="Profile"
        description="Also count the cycles of each function. It needs emulated boards, and takes longer."
        checked={draft.profile}
        onChange={(event) => onChange({ profile: event.target.checked })}
      />
    </Section>
  );
}
