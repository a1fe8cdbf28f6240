import type { Schemas } from "@/api/types";
import { Tag } from "@/ui/tags";

type Security = Schemas["VariantSecurity"];

const TONES = { sound: "good", legacy: "warn", unstudied: "warn", broken: "bad" } as const;

export function StatusTag({ status, reason }: Pick<Security, "status"> & { reason?: string }) {
  return (
    <Tag tone={TONES[status]} title={reason}>
      {status}
    </Tag>
  );
}

/** Marks a variant that is not known to be sound, or that gives no integrity. */
export function SecurityTag({ status, reason, authenticated }: Pick<Security, "status"> & Partial<Security>) {
  return (
    <>
      {status !== "sound" && <StatusTag status={status} reason={reason} />}{" "}
      {authenticated === false && (
        <Tag tone="quiet" title="It hides a message, but does not notice when an attacker changes it.">
          no integrity
        </Tag>
      )}
    </>
  );
}
