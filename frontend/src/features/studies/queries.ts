import { keepPreviousData, useQuery } from "@tanstack/react-query";

import { api, unwrap } from "@/api/client";
import { useChange } from "@/api/hooks";
import type { Schemas } from "@/api/types";
import { useSendOnce } from "@/lib/idempotency";

export type Report = Schemas["StudyReport"];
type Order = Schemas["StudyRunRequest"];

/** With `text` it is a file of the user's own. */
export interface Which {
  name: string;
  text?: string;
}

export interface View {
  basis?: NonNullable<Order["basis"]>;
  source?: string;
}

export function useStudies() {
  return useQuery({
    queryKey: ["results", "studies"],
    queryFn: ({ signal }) => unwrap(api.GET("/api/v1/studies", { signal })),
  });
}

export function useStudy({ name, text }: Which, query: View) {
  return useQuery({
    queryKey: ["results", "study", name, text, query],
    queryFn: ({ signal }) =>
      text === undefined
        ? unwrap(api.GET("/api/v1/studies/{name}", { params: { path: { name }, query }, signal }))
        : unwrap(api.POST("/api/v1/own-study", { params: { query }, body: { name, text }, signal })),
    placeholderData: keepPreviousData,
  });
}

export function useRunStudy({ name, text }: Which) {
  const sendOnce = useSendOnce();
  return useChange("jobs", (order: Order) =>
    sendOnce([name, text, order], (idempotency_key) => {
      const body = { ...order, idempotency_key };
      return text === undefined
        ? unwrap(api.POST("/api/v1/studies/{name}/run", { params: { path: { name } }, body }))
        : unwrap(api.POST("/api/v1/own-study/run", { body: { ...body, name, text } }));
    }),
  );
}
