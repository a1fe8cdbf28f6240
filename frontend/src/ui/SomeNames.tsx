import { Anchor } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";

import { count } from "@/lib/format";

const AT_FIRST = 6;

/** The first few of a list, in a sentence, with a button that shows the rest. */
export function SomeNames({ names }: { names: string[] }) {
  const [all, { open }] = useDisclosure();
  if (all || names.length <= AT_FIRST) return `${names.join(", ")}.`;
  return (
    <>
      {names.slice(0, AT_FIRST).join(", ")}, and{" "}
      <span className="nowrap">
        <Anchor component="button" inherit c="inherit" underline="always" onClick={open}>
          {count(names.length - AT_FIRST)} more
        </Anchor>
        .
      </span>
    </>
  );
}
