import { TextInput } from "@mantine/core";
import { Link } from "@tanstack/react-router";

import type { Algorithm } from "@/api/types";
import { NO_FIGURE } from "@/lib/format";
import { DataTable } from "@/ui/DataTable";
import { AlgorithmLink } from "@/ui/links";
import { Page, Section } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { useUrlForm } from "@/ui/useUrlState";

import { sizesByStatus } from "./keySizes";
import { kindsOf } from "./kinds";
import { useCatalog } from "./queries";
import { searchAlgorithms } from "./search";
import { SecurityTag, StatusTag } from "./SecurityTag";

function KeySizes({ algorithm }: { algorithm: Algorithm }) {
  const groups = sizesByStatus(algorithm);
  if (groups.length === 1) return algorithm.key_bits.join(", ") || NO_FIGURE;
  return groups.map((sizes) => (
    <div key={sizes[0].key_bits}>
      {sizes.map(({ key_bits }) => key_bits).join(", ")} <StatusTag {...sizes[0].security} />
    </div>
  ));
}

export function AlgorithmsPage() {
  const [{ search: typed = "" }, setSearch] = useUrlForm();
  return (
    <Page
      title="Algorithms"
      about="Every block cipher also comes in each mode and MAC: search to see those."
      actions={
        <TextInput
          size="xs"
          type="search"
          aria-label="Search"
          placeholder="Name, designer or status"
          w={220}
          value={typed}
          onChange={(event) => setSearch({ search: event.target.value })}
        />
      }
    >
      <Loaded query={useCatalog()}>
        {(catalog) => {
          const found = searchAlgorithms(catalog.algorithms, typed);
          if (found.length === 0) return <Empty title="No algorithm matches" />;
          return kindsOf(catalog, found).map(({ name: kind, title }) => (
            <Section
              key={kind}
              title={title}
              actions={
                <Link to="/" search={{ kind }}>
                  Compare them
                </Link>
              }
            >
              <DataTable<Algorithm>
                label={title}
                rows={found.filter((algorithm) => algorithm.kind === kind)}
                rowKey={({ slug }) => slug}
                columns={[
                  {
                    title: "Name",
                    kind: "nowrap",
                    width: "20%",
                    cell: (one) => (
                      <>
                        <AlgorithmLink slug={one.slug}>{one.name}</AlgorithmLink>{" "}
                        {sizesByStatus(one).length === 1 && (
                          <SecurityTag
                            status={one.security.status}
                            reason={one.key_sizes.at(-1)?.security.reason}
                          />
                        )}
                      </>
                    ),
                  },
                  { title: "Year", width: "5%", cell: (one) => one.year },
                  { title: "Key bits", width: "13%", cell: (one) => <KeySizes algorithm={one} /> },
                  {
                    title: "Implementations",
                    width: "18%",
                    cell: (one) => one.implementations.map(({ name }) => name).join(", "),
                  },
                  {
                    title: "What it is",
                    minWidth: "18rem",
                    cell: (one) => <span className="quiet">{one.summary}</span>,
                  },
                ]}
              />
            </Section>
          ));
        }}
      </Loaded>
    </Page>
  );
}
