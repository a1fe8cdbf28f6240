import { keepPreviousData, useQuery } from "@tanstack/react-query";

import { api, unwrap } from "@/api/client";
import { useChange } from "@/api/hooks";
import type { Schemas } from "@/api/types";
import { useSendOnce } from "@/lib/idempotency";

export type Report = Schemas["StudyReport"];
type Order = Schemas["StudyRunRequest"];

/** With `file`, in base64, it is one of the user's own. */
export interface Which {
  name: string;
  file?: string;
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

export function useStudy({ name, file }: Which, query: View) {
  return useQuery({
    queryKey: ["results", "study", name, file, query],
    queryFn: ({ signal }) =>
      file === undefined
        ? unwrap(api.GET("/api/v1/studies/{name}", { params: { path: { name }, query }, signal }))
        : unwrap(
            api.POST("/api/v1/own-study", { params: { query }, body: { name, file, sources: {} }, signal }),
          ),
    placeholderData: keepPreviousData,
  });
}

export function useRunStudy({ name, file }: Which) {
  const sendOnce = useSendOnce();
  return useChange("jobs", (order: Order) =>
    sendOnce([name, file, order], (idempotency_key) => {
      const body = { ...order, idempotency_key };
      return file === undefined
        ? unwrap(api.POST("/api/v1/studies/{name}/run", { params: { path: { name } }, body }))
        : unwrap(api.POST("/api/v1/own-study/run", { body: { ...body, name, file, sources: {} } }));
    }),
  );
}
