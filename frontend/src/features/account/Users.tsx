import { Button, Group, NativeSelect, TextInput } from "@mantine/core";

import { ROLES, useUser } from "@/features/auth/queries";
import { dateTime } from "@/lib/format";
import { oneOf } from "@/lib/search";
import { DataTable } from "@/ui/DataTable";
import { Form } from "@/ui/Form";
import { Section } from "@/ui/Page";
import { Failure, Loaded } from "@/ui/states";
import { Tag } from "@/ui/tags";

import { MaxBoards } from "./MaxBoards";
import { useChangeUser, useCreateSignInLink, useCreateUser, useUsers } from "./queries";
import { Secret } from "./Secret";

export function Users() {
  const me = useUser();
  const users = useUsers();
  const create = useCreateUser();
  const change = useChangeUser();
  const link = useCreateSignInLink();
  return (
    <Section
      title="Users"
      about="A viewer reads, a member also submits, and an admin also manages users and labs."
    >
      <Loaded query={users}>
        {({ items }) => (
          <DataTable
            label="Users"
            rows={items}
            rowKey={(user) => user.id}
            columns={[
              {
                title: "Name",
                cell: (user) => (
                  <>
                    {user.name} {user.disabled && <Tag tone="bad">disabled</Tag>}
                  </>
                ),
              },
              {
                title: "Role",
                cell: (user) =>
                  user.id === me?.id ? (
                    `${user.role} (you)`
                  ) : (
                    <NativeSelect
                      size="xs"
                      w={110}
                      aria-label={`Role of ${user.name}`}
                      data={ROLES}
                      value={user.role}
                      onChange={(event) =>
                        change.mutate({ id: user.id, role: oneOf(event.target.value, ROLES) })
                      }
                    />
                  ),
              },
              {
                title: "Most boards at once",
                cell: (user) => <MaxBoards user={user} />,
              },
              { title: "Created", kind: "nowrap", cell: (user) => dateTime(user.created_at) },
              {
                title: "Actions",
                kind: "number",
                cell: (user) => (
                  <Group gap={6} justify="flex-end" wrap="nowrap">
                    {!user.disabled && (
                      <Button variant="default" size="compact-xs" onClick={() => link.mutate(user)}>
                        Sign-in link
                      </Button>
                    )}
                    {user.id !== me?.id && (
                      <Button
                        variant="default"
                        size="compact-xs"
                        onClick={() => change.mutate({ id: user.id, disabled: !user.disabled })}
                      >
                        {user.disabled ? "Enable" : "Disable"}
                      </Button>
                    )}
                  </Group>
                ),
              },
            ]}
          />
        )}
      </Loaded>
      <Failure error={create.error ?? change.error ?? link.error} />
      {link.data && (
        <Secret
          about={`This link signs ${link.variables.name} in once, until ${dateTime(link.data.expires_at)}.`}
          value={location.origin + link.data.path}
        />
      )}
      <Form
        onSubmit={(field, reset) =>
          create.mutate(
            { name: field("name").trim(), role: oneOf(field("role"), ROLES) ?? "viewer" },
            {
              onSuccess: (user) => {
                reset();
                link.mutate(user);
              },
            },
          )
        }
      >
        <Group align="flex-end" gap="xs">
          <TextInput
            size="xs"
            name="name"
            label="User name"
            required
            autoComplete="off"
            autoCapitalize="none"
          />
          <NativeSelect size="xs" name="role" label="Role" data={ROLES} defaultValue="member" />
          <Button size="xs" variant="default" type="submit" loading={create.isPending}>
            Add user
          </Button>
        </Group>
      </Form>
    </Section>
  );
}
