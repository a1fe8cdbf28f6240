import { Anchor, Button, Checkbox, type ComboboxData, MultiSelect, NativeSelect } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";

import type { Catalog, Comparison, Schemas } from "@/api/types";
import { algorithmChoices, kindsOf } from "@/features/catalog/kinds";
import { useCatalog } from "@/features/catalog/queries";
import { filterAlgorithms } from "@/features/catalog/search";
import { sentence, words } from "@/lib/format";
import { keysOf, unique } from "@/lib/lists";
import type { Search } from "@/lib/search";

import classes from "./compare.module.css";
import { useChoices } from "./queries";
import { type Change, type Filter, FILTERS, LINKED, listOf, MAIN_FILTERS, MORE_FILTERS } from "./view";

interface Props {
  search: Search;
  comparison: Comparison | undefined;
  /** The choices are fetched after the first comparison, so as not to hold it up. */
  waiting: boolean;
  onChange: Change;
}

interface Known {
  catalog: Catalog | undefined;
  stored: Schemas["Choices"] | undefined;
  comparison: Comparison | undefined;
}

function choicesOf(
  filter: Exclude<Filter, (typeof LINKED)[number]>,
  search: Search,
  { catalog, stored, comparison }: Known,
): ComboboxData {
  const chosen = listOf(search[filter]);
  switch (filter) {
    case "kind":
      return kindsOf(catalog, catalog?.algorithms ?? []).map(({ name, title }) => ({
        value: name,
        label: title,
      }));
    case "algorithm": {
      const kinds = listOf(search.kind);
      const all = [...(catalog?.algorithms ?? []), ...(stored?.algorithms ?? [])];
      const bySlug = new Map(all.map((one) => [one.slug, one]));
      const offered = [...bySlug.values()].filter(
        ({ slug, kind }) => !kinds.length || kinds.includes(kind ?? "") || chosen.includes(slug),
      );
      return algorithmChoices(catalog, offered);
    }
    case "board":
      return catalog?.boards.map(({ slug, name }) => ({ value: slug, label: name })) ?? [];
    case "language":
      return [
        { value: "c", label: "C" },
        { value: "assembly", label: "Assembly" },
      ];
    case "leaks":
      return [
        { value: "none", label: "None found" },
        { value: "found", label: "Found" },
        { value: "not-assessed", label: "Not assessed" },
      ];
    case "option":
      return unique([...(comparison?.options ?? []), ...chosen]);
    default:
      return unique([...(stored?.[filter] ?? []).map(String), ...chosen]);
  }
}

function operations(names: string[]): ComboboxData {
  return unique(names).map((value) => ({
    value,
    label: value === "message" ? "Whole message" : sentence(words(value)),
  }));
}

export function Filters({ search, comparison, waiting, onChange }: Props) {
  const [opened, { toggle }] = useDisclosure();
  const known = { catalog: useCatalog(!waiting).data, stored: useChoices(search, !waiting).data, comparison };
  const { view } = search;
  const set = keysOf(FILTERS).filter((filter) => search[filter]);
  const operation = search.operation || (comparison?.view.operation ?? "encrypt");
  const folded = [...MORE_FILTERS, "published", "versions"].filter((name) => search[name]).length;

  const choose = (filter: Exclude<Filter, (typeof LINKED)[number]>) => (
    <MultiSelect
      key={filter}
      size="xs"
      searchable
      filter={filter === "algorithm" ? filterAlgorithms : undefined}
      label={FILTERS[filter]}
      data={choicesOf(filter, search, known)}
      value={listOf(search[filter])}
      placeholder={
        search[filter]
          ? undefined
          : filter === "bytes" && view !== "length" && !listOf(search.columns).includes("bytes")
            ? "Nearest to 128"
            : "All"
      }
      nothingFoundMessage="None"
      styles={{ inputField: { minWidth: 16 } }}
      comboboxProps={{ keepMounted: false }}
      // Another kind has other operations, of which the server knows the main one.
      onChange={(values) =>
        onChange({ [filter]: values.join(","), ...(filter === "kind" && { operation: "" }) })
      }
    />
  );

  return (
    <aside aria-label="Filters">
      <Button
        className={classes.opener}
        fullWidth
        variant="default"
        size="xs"
        aria-expanded={opened}
        onClick={toggle}
      >
        Filters{set.length > 0 && ` (${set.length} set)`}
      </Button>
      <div className={classes.filters} data-opened={opened || undefined}>
        {listOf(search.columns).includes("operation") ? (
          <MultiSelect
            size="xs"
            label="Operations"
            placeholder={search.operations ? undefined : "All"}
            value={listOf(search.operations)}
            data={operations([...(known.stored?.operation ?? []), ...listOf(search.operations)])}
            onChange={(values) => onChange({ operations: values.join(",") })}
          />
        ) : (
          <NativeSelect
            size="xs"
            label="Operation"
            value={operation}
            data={operations([...(known.stored?.operation ?? []), "message", operation])}
            onChange={(event) => onChange({ operation: event.target.value })}
          />
        )}
        {LINKED.filter((name) => search[name]).map((name) => (
          <Checkbox
            key={name}
            size="xs"
            label={FILTERS[name]}
            checked
            onChange={() => onChange({ [name]: "" })}
          />
        ))}
        {MAIN_FILTERS.map(choose)}
        {view !== "sweep" && view !== "pareto" && (
          <Checkbox
            size="xs"
            label="Best implementation only"
            checked={search.best ? search.best === "true" : comparison?.view.best === true}
            onChange={(event) => onChange({ best: String(event.target.checked) })}
          />
        )}
        {!search.board && !comparison?.view.on && (
          <Checkbox
            size="xs"
            label="One board of each CPU"
            checked={search.one_per_cpu === "true"}
            onChange={(event) => onChange({ one_per_cpu: String(event.target.checked) })}
          />
        )}
        <details className={classes.more} open={folded > 0 || undefined}>
          <summary>More filters{folded > 0 && ` (${String(folded)} set)`}</summary>
          <div>
            {MORE_FILTERS.map(choose)}
            <Checkbox
              size="xs"
              label="Published figures"
              checked={search.published === "true"}
              onChange={(event) => onChange({ published: event.target.checked ? "true" : "" })}
            />
            {!search.source && (
              <Checkbox
                size="xs"
                label="Older versions of sources"
                checked={search.versions === "all"}
                onChange={(event) => onChange({ versions: event.target.checked ? "all" : "" })}
              />
            )}
          </div>
        </details>
        {set.length > 0 && (
          <Anchor
            component="button"
            size="xs"
            ta="left"
            onClick={() => onChange(Object.fromEntries(set.map((filter) => [filter, ""])))}
          >
            Clear all filters
          </Anchor>
        )}
      </div>
    </aside>
  );
}
