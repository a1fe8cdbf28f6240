import { TextInput } from "@mantine/core";
import { useState } from "react";

import type { User } from "@/api/types";

import { useChangeUser } from "./queries";

/** Once it is left, it shows the saved value, with the reason if a new one was refused. */
export function MaxBoards({ user }: { user: User }) {
  const saved = String(user.most_boards ?? "");
  const change = useChangeUser();
  const [draft, setDraft] = useState<string>();
  const text = draft ?? saved;
  const [refusal, setRefusal] = useState<string>();

  function refuse(reason: string) {
    setDraft(undefined);
    setRefusal(`Not saved: ${reason}`);
  }

  function save() {
    const typed = text.trim();
    if (typed === saved) return;
    if (!/^([1-9]\d*)?$/.test(typed)) refuse("give a whole number above 0, or nothing for the default.");
    else
      change.mutate(
        { id: user.id, most_boards: typed ? Number(typed) : null },
        { onError: (error) => refuse(error.message) },
      );
  }

  return (
    <TextInput
      size="xs"
      maw={220}
      styles={{ wrapper: { width: 90 } }}
      inputMode="numeric"
      placeholder="Default"
      aria-label={`Most boards for ${user.name}`}
      value={text}
      error={refusal}
      onChange={(event) => {
        setDraft(event.target.value);
        setRefusal(undefined);
      }}
      onBlur={save}
      onKeyDown={(event) => {
        if (event.key === "Enter") event.currentTarget.blur();
      }}
    />
  );
}
