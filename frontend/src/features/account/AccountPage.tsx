import { Button, Group, Text, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";

import type { Me } from "@/api/types";
import { meQuery } from "@/features/auth/queries";
import { Form } from "@/ui/Form";
import { Page, Section } from "@/ui/Page";
import { Failure } from "@/ui/states";

import { Permalinks } from "./Permalinks";
import { useChangePassword } from "./queries";
import { Tokens } from "./Tokens";
import { Users } from "./Users";

export function AccountPage() {
  const me = useQuery(meQuery).data;
  if (!me) return null;
  const { user } = me;
  return (
    <Page title="Account" about={`Signed in as ${user.name}, with the role ${user.role}.`}>
      <Password me={me} />
      <Section
        title="API tokens"
        about={
          <>
            For the command line and CI, as <code>CIPHERBED_TOKEN</code>. A token acts as you.
          </>
        }
      >
        <Tokens />
      </Section>
      <Permalinks />
      {user.role === "admin" && <Users />}
    </Page>
  );
}

function Password({ me: { user, needs_current_password } }: { me: Me }) {
  const change = useChangePassword();
  const [differ, setDiffer] = useState(false);
  const input = { size: "xs", type: "password", required: true };
  return (
    <Section
      title="Password"
      about={`${user.has_password ? "Changing it signs you out everywhere else." : "You have none yet, so only a link signs you in."} Use 10 characters or more.`}
    >
      <Form
        onSubmit={(field, reset) => {
          const same = field("new") === field("again");
          setDiffer(!same);
          if (same)
            change.mutate(
              { current_password: field("current") || null, new_password: field("new") },
              { onSuccess: reset },
            );
        }}
      >
        <input hidden readOnly autoComplete="username" value={user.name} />
        <Group align="flex-end" gap="xs">
          {needs_current_password && (
            <TextInput {...input} name="current" label="Current password" autoComplete="current-password" />
          )}
          <TextInput {...input} name="new" label="New password" autoComplete="new-password" minLength={10} />
          <TextInput {...input} name="again" label="Repeat it" autoComplete="new-password" />
          <Button size="xs" variant="default" type="submit" loading={change.isPending}>
            Set password
          </Button>
        </Group>
      </Form>
      <Failure error={differ ? new Error("The two new passwords differ.") : change.error} />
      {change.isSuccess && !differ && (
        <Text size="sm" c="var(--good)" role="status">
          The password is set.
        </Text>
      )}
    </Section>
  );
}
