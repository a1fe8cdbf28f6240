import { Button, Group, Text, TextInput } from "@mantine/core";

import { Form } from "@/ui/Form";
import { Section } from "@/ui/Page";
import { Failure, Loaded } from "@/ui/states";

import { useChangeMember, useMembers } from "./queries";

export function Members(project: { project: string; owner: string }) {
  const members = useMembers(project);
  const change = useChangeMember(project);
  return (
    <Section
      title="Members"
      about="They see every commit of this project, with its jobs, results and source code. They can change nothing."
    >
      <Loaded query={members}>
        {({ members }) =>
          members.length === 0 ? (
            <Text size="sm">It is not shared.</Text>
          ) : (
            members.map((user) => (
              <Group key={user} gap="xs">
                <Text size="sm">{user}</Text>
                <Button
                  variant="default"
                  size="compact-xs"
                  aria-label={`Remove ${user}`}
                  onClick={() => change.mutate({ user, add: false })}
                >
                  Remove
                </Button>
              </Group>
            ))
          )
        }
      </Loaded>
      <Form
        onSubmit={(field, reset) =>
          change.mutate({ user: field("user").trim(), add: true }, { onSuccess: reset })
        }
      >
        <Group align="flex-end" gap="xs">
          <TextInput
            size="xs"
            name="user"
            label="User name"
            required
            autoComplete="off"
            autoCapitalize="none"
          />
          <Button size="xs" variant="default" type="submit" loading={change.isPending}>
            Share
          </Button>
        </Group>
      </Form>
      <Failure error={change.error} />
    </Section>
  );
}
