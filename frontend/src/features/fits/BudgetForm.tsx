import { Checkbox, NativeSelect, TextInput } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { useState } from "react";

import type { Schemas } from "@/api/types";
import { useCatalog } from "@/features/catalog/queries";
import { count } from "@/lib/format";
import type { Search } from "@/lib/search";

import classes from "./fits.module.css";

type Budget = Schemas["Constraints"];

/** Every field of the URL. */
export const DEFAULTS = {
  board: "uno",
  purpose: "aead",
  bytes: "",
  aad_bytes: "",
  ram: "",
  flash: "",
  ms: "",
  key_bits: "",
  post_quantum: "",
  rank: "time",
  weak: "",
  broken: "",
  leaky: "",
  basis: "",
} satisfies Record<keyof Budget, string>;

export const RANKS: Record<Budget["rank"], string> = {
  time: "Fastest",
  ram: "Least RAM",
  flash: "Least flash",
  air: "Fewest bytes on the air",
};

const PURPOSES: Record<Budget["purpose"], string> = {
  aead: "Encrypt and authenticate",
  encrypt: "Encrypt, even without integrity",
  hash: "Hash",
  mac: "Authenticate",
  sign: "Sign",
  verify: "Verify a signature",
  "key-exchange": "Exchange a key",
};

const TYPING_MILLISECONDS = 300;

const PURPOSES_WITH_AAD = ["aead"];

interface Props {
  asked: Search;
  onChange: (change: Search) => void;
}

export function BudgetForm({ asked, onChange }: Props) {
  const boards = useCatalog().data?.boards ?? [];
  const board = boards.find(({ slug }) => slug === asked.board);

  const select = (name: string, label: string, titles: Record<string, string>) => (
    <NativeSelect
      size="xs"
      label={label}
      value={asked[name]}
      data={Object.entries(titles).map(([value, title]) => ({ value, label: title }))}
      onChange={(event) =>
        onChange({ [name]: event.target.value, ...(name === "purpose" && { aad_bytes: "" }) })
      }
    />
  );
  const amount = (name: string, label: string, otherwise: number | string | null | undefined) => (
    <Amount
      label={label}
      value={asked[name] ?? ""}
      placeholder={typeof otherwise === "number" ? count(otherwise) : (otherwise ?? "Any")}
      whole={name !== "ms"}
      onChange={(value) => onChange({ [name]: value })}
    />
  );

  return (
    <div className={classes.form} role="group" aria-label="Budgets">
      {select("board", "Board", Object.fromEntries(boards.map(({ slug, name }) => [slug, name])))}
      <div className={classes.wide}>{select("purpose", "To", PURPOSES)}</div>
      {amount("bytes", "Packet, bytes", 128)}
      {PURPOSES_WITH_AAD.includes(asked.purpose ?? "") &&
        amount("aad_bytes", "Associated data, bytes", "None")}
      {amount("ram", "RAM, bytes", board?.ram_bytes)}
      {amount("flash", "Flash, bytes", board?.flash_bytes)}
      {amount("ms", "Time, ms", null)}
      {amount("key_bits", "Key bits, at least", null)}
      {select("rank", "Rank by", RANKS)}
      <div className={classes.checks}>
        <Checkbox
          size="xs"
          label="Post-quantum only"
          checked={asked.post_quantum === "true"}
          onChange={({ target }) => onChange({ post_quantum: target.checked ? "true" : "" })}
        />
        <Checkbox
          size="xs"
          label="Include legacy and unstudied"
          checked={asked.weak === "true" || asked.broken === "true"}
          onChange={({ target }) => onChange({ weak: target.checked ? "true" : "", broken: "" })}
        />
        <Checkbox
          size="xs"
          label="Include broken"
          checked={asked.broken === "true"}
          onChange={({ target }) => onChange({ broken: target.checked ? "true" : "" })}
        />
        <Checkbox
          size="xs"
          label="Include all that leak"
          checked={asked.leaky === "true"}
          onChange={({ target }) => onChange({ leaky: target.checked ? "true" : "" })}
        />
      </div>
    </div>
  );
}

interface AmountProps {
  label: string;
  value: string;
  placeholder: string;
  whole: boolean;
  onChange: (value: string) => void;
}

/** What is typed reaches the URL once it is a number and the typing has paused. */
function Amount({ value, whole, onChange, ...input }: AmountProps) {
  const [typed, setTyped] = useState<string>();
  const numberOf = (text: string) => {
    const digits = text.trim().replace(/[, ](?=\d{3}\b)/g, "");
    return (whole ? /^\d*$/ : /^\d*\.?\d*$/).test(digits) && (!digits || Number(digits) > 0) ? digits : null;
  };
  const commit = useDebouncedCallback(onChange, TYPING_MILLISECONDS);
  const wrong = typed !== undefined && numberOf(typed) === null;
  return (
    <TextInput
      size="xs"
      inputMode="decimal"
      {...input}
      value={typed ?? value}
      error={wrong && `A ${whole ? "whole " : ""}number above 0`}
      onChange={({ target: { value: text } }) => {
        setTyped(text);
        const number = numberOf(text);
        if (number !== null) commit(number);
      }}
      onBlur={() => {
        commit.flush();
        if (!wrong) setTyped(undefined);
      }}
    />
  );
}
