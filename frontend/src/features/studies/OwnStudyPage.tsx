import { useSessionStorage } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";

import { useUser } from "@/features/auth/queries";
import { count } from "@/lib/format";
import { ChooseFiles } from "@/ui/ChooseFiles";
import { Page } from "@/ui/Page";
import { Empty, Failure } from "@/ui/states";

import type { Which } from "./queries";
import { Study } from "./StudyPage";

const MAX_BYTES = 512 * 1024;

/** As bytes: the server knows the encodings in which people save text. */
async function readStudy(file: File): Promise<Which> {
  if (file.size > MAX_BYTES) throw new Error(`${file.name} is larger than ${count(MAX_BYTES)} bytes.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  return { name: file.name, file: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")) };
}

/** The server keeps no such file, so the tab does: it outlasts a reload and a look at a run. */
export function OwnStudyPage() {
  const [which, setWhich] = useSessionStorage<Which | null>({
    key: `study file of user ${useUser()?.id ?? 0}`,
    defaultValue: null,
    getInitialValueInEffect: false,
  });
  const open = useMutation({ mutationFn: readStudy, onSuccess: (read) => setWhich(read) });
  const action = (
    <ChooseFiles accept=".toml" onChosen={([file]) => file && open.mutate(file)}>
      Choose a study file
    </ChooseFiles>
  );
  if (which) return <Study key={which.file} which={which} action={action} error={open.error} />;
  return (
    <Page title="A study of your own" actions={action}>
      <Failure error={open.error} />
      <Empty title="No file is open">
        Download any study's file to start from. The server reads yours, and does not keep it.
      </Empty>
    </Page>
  );
}
