import type { ReactNode } from "react";

import type { Schemas } from "@/api/types";
import { AlgorithmLink } from "@/ui/links";
import { LimitTags, MarkTag } from "@/ui/tags";

import { SecurityTag } from "./SecurityTag";

type Label = Pick<
  Schemas["Row"],
  "algorithm" | "title" | "detail" | "status" | "colour" | "catalogued" | "marks"
> &
  Partial<Pick<Schemas["Row"], "authenticated" | "status_reason" | "limits">>;

/** A variant, with its colour and all that a reader must be told about it. */
export function AlgorithmLabel({ label, swatch }: { label: Label; swatch?: ReactNode }) {
  return (
    <span className="variant">
      {swatch ?? <span className="swatch" style={{ background: label.colour }} />}
      {label.catalogued ? (
        <AlgorithmLink slug={label.algorithm}>{label.title}</AlgorithmLink>
      ) : (
        label.title
      )}{" "}
      <small className="quiet">{label.detail}</small>{" "}
      <SecurityTag status={label.status} reason={label.status_reason} authenticated={label.authenticated} />{" "}
      {label.marks.map((mark) => (
        <MarkTag key={mark} mark={mark} />
      ))}{" "}
      <LimitTags limits={label.limits} />
    </span>
  );
}
