import { keepPreviousData, useQuery } from "@tanstack/react-query";

import { api, unwrap } from "@/api/client";
import type { JobRequest } from "@/api/types";

const OFFLINE_POLL_MS = 5000;

/** What a request comes to without the algorithms that lack one of its choices. */
async function previewOf(wanted: JobRequest, signal: AbortSignal) {
  const named = wanted.algorithms;
  const unsuited =
    named.length > 1
      ? (await unwrap(api.POST("/api/v1/catalog/unsuited", { body: wanted, signal }))).algorithms
      : [];
  const suited = named.filter((slug) => !unsuited.some(({ algorithm }) => algorithm === slug));
  // If none suits, the preview of them all says why.
  const [algorithms, leftOut] = suited.length > 0 ? [suited, unsuited] : [named, []];
  const plan = await unwrap(api.POST("/api/v1/jobs/preview", { body: { ...wanted, algorithms }, signal }));
  return { ...plan, algorithms, leftOut };
}

export type Preview = Awaited<ReturnType<typeof previewOf>>;

export function useJobPreview(wanted: JobRequest | null) {
  return useQuery({
    queryKey: ["preview", wanted],
    queryFn: ({ signal }) => wanted && previewOf(wanted, signal),
    placeholderData: keepPreviousData,
    // An earlier answer may speak of boards that have since come or gone.
    gcTime: 0,
    refetchInterval: ({ state }) => (state.data?.offline.length ? OFFLINE_POLL_MS : false),
  });
}
