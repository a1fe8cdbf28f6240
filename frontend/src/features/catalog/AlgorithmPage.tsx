import { Button, Group, List, SimpleGrid, Text } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import { Fragment } from "react";

import type { Algorithm, Catalog } from "@/api/types";
import { useLiveResults } from "@/features/jobs/queries";
import { bytes, leaks, NO_FIGURE, sentence, sizes } from "@/lib/format";
import { DataTable } from "@/ui/DataTable";
import { AlgorithmLink } from "@/ui/links";
import { Page, Section } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { Facts } from "@/ui/text";
import { usePathPart } from "@/ui/useUrlState";

import { AlgorithmResults } from "./AlgorithmResults";
import { kindOf } from "./kinds";
import { LibraryDownload } from "./LibraryDownload";
import { useBoardName, useCatalog } from "./queries";
import { SecurityTag, StatusTag } from "./SecurityTag";

export function AlgorithmPage() {
  const slug = usePathPart("slug");
  const query = useCatalog();
  useLiveResults();
  const algorithm = query.data?.algorithms.find((one) => one.slug === slug);
  return (
    <Page
      title={algorithm?.name ?? "Algorithm"}
      about={algorithm?.summary}
      actions={
        algorithm && (
          <Button
            variant="default"
            size="xs"
            renderRoot={(props: object) => <Link to="/" search={{ kind: algorithm.kind }} {...props} />}
          >
            Compare with its kind
          </Button>
        )
      }
    >
      <Loaded query={query}>
        {(catalog) =>
          algorithm ? (
            <>
              <SimpleGrid cols={{ base: 1, md: 2 }}>
                <About algorithm={algorithm} catalog={catalog} />
                <Status algorithm={algorithm} catalog={catalog} />
              </SimpleGrid>
              <Usage algorithm={algorithm} />
              <Implementations algorithm={algorithm} />
              <AlgorithmResults algorithm={algorithm} catalog={catalog} />
            </>
          ) : (
            <Empty title="The catalogue has no such algorithm">
              <Link to="/algorithms">See those that it has</Link>
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}

function About({ algorithm, catalog }: { algorithm: Algorithm; catalog: Catalog }) {
  const kind = kindOf(catalog, algorithm);
  const links = (some: Algorithm[]) =>
    some.length > 0 &&
    some.map(({ slug, name }, at) => (
      <Fragment key={slug}>
        {at > 0 && ", "}
        <AlgorithmLink slug={slug}>{name}</AlgorithmLink>
      </Fragment>
    ));
  return (
    <Section title="Facts">
      <Facts
        facts={{
          Kind: kind?.title,
          Designers: algorithm.designers.join(", "),
          Year: algorithm.year,
          "Key bits": algorithm.key_bits.join(", "),
          "IV bits": algorithm.iv_bits.join(", "),
          Block: algorithm.block_bytes && bytes(algorithm.block_bytes),
          [sentence(kind?.tag_name ?? "tag")]: algorithm.tag_bytes && bytes(algorithm.tag_bytes),
          Sizes: sizes(algorithm.sizes),
          Standard: algorithm.standard,
          "Written from": algorithm.specification,
          "Built on": links(catalog.algorithms.filter(({ slug }) => slug === algorithm.base)),
          "Used in": links(catalog.algorithms.filter(({ base }) => base === algorithm.slug)),
        }}
      />
    </Section>
  );
}

function Status({ algorithm, catalog }: { algorithm: Algorithm; catalog: Catalog }) {
  const { security, evidence, patents, key_sizes } = algorithm;
  const strengths = key_sizes.map(({ key_bits, security: { status, reason, bits, post_quantum } }) => (
    <div key={key_bits}>
      {key_bits && `${key_bits}-bit: `}
      <StatusTag status={status} reason={reason} /> {bits && `${bits} bits of strength`}
      {post_quantum && ", post-quantum"}
    </div>
  ));
  return (
    <Section
      title="Status"
      actions={<SecurityTag status="sound" authenticated={key_sizes[0]?.security.authenticated} />}
    >
      <Facts
        facts={{
          // Plain arithmetic has no security, so its sizes have no status to show.
          Status: kindOf(catalog, algorithm)?.has_security && strengths,
          Security: security.note,
          Source: security.source,
          Patents: patents,
          "Test vectors": `${sentence(evidence.strength)}. ${evidence.note}`,
        }}
      />
    </Section>
  );
}

function Usage({ algorithm }: { algorithm: Algorithm }) {
  if (algorithm.usage.length === 0) return null;
  return (
    <Section title="What you must get right">
      <List size="sm" spacing={4} pr="md">
        {algorithm.usage.map((advice) => (
          <List.Item key={advice}>
            {advice.split("`").map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part))}
          </List.Item>
        ))}
      </List>
    </Section>
  );
}

function Implementations({ algorithm }: { algorithm: Algorithm }) {
  const boardName = useBoardName();
  return (
    <Section
      title="Implementations"
      about="A download is a library for Arduino, PlatformIO or make, with an example."
    >
      <DataTable<Algorithm["implementations"][number]>
        label="Implementations"
        rows={algorithm.implementations}
        rowKey={({ name }) => name}
        columns={[
          { title: "Name", kind: "nowrap", cell: (one) => one.name },
          { title: "Language", cell: (one) => sentence(one.language) },
          {
            title: "Boards",
            minWidth: "12rem",
            cell: (one) => one.boards.map(boardName).join(", ") || NO_FIGURE,
          },
          {
            title: "How it works",
            minWidth: "18rem",
            cell: (one) => (
              <>
                {one.description}
                {one.leaks?.length ? ` On some boards it ${leaks(one.leaks)}.` : ""}
                {one.options.map(({ name, values, description }) => (
                  <Group key={name} gap="xs" style={{ rowGap: 0 }}>
                    <code>
                      {name}={values.join("|")}
                    </code>
                    <Text size="xs" c="dimmed">
                      {description}
                    </Text>
                  </Group>
                ))}
              </>
            ),
          },
          {
            title: "Code",
            kind: "nowrap",
            cell: (one) => one.exportable && <LibraryDownload algorithm={algorithm} implementation={one} />,
          },
        ]}
      />
    </Section>
  );
}
