import { keepPreviousData, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";

import { api, unwrap, withQuery } from "@/api/client";
import { useSendOnce } from "@/lib/idempotency";
import { type Search, stringifySearch } from "@/lib/search";

export function useFitting(asked: Search) {
  const query = stringifySearch(asked);
  // The types demand `board`, but what is sent is `query`.
  const params = { query: { board: asked.board ?? "" } };
  return useQuery({
    queryKey: ["results", "fits", query],
    queryFn: ({ signal }) => unwrap(api.GET("/api/v1/fits", { params, ...withQuery(query), signal })),
    placeholderData: keepPreviousData,
    // Visitors see no jobs, and others may fill the gaps at any time.
    refetchInterval: ({ state: { data } }) => (data?.missing.length ? (data.queued ? 4000 : 15_000) : false),
  });
}

export function useQueueMissing(asked: Search) {
  const client = useQueryClient();
  const sendOnce = useSendOnce();
  const query = stringifySearch(asked);
  const params = { query: { board: asked.board ?? "" } };
  return useMutation({
    mutationFn: () =>
      sendOnce(query, (idempotency_key) =>
        unwrap(api.POST("/api/v1/fits/missing", { params, ...withQuery(query), body: { idempotency_key } })),
      ),
    onSuccess: () => {
      void client.invalidateQueries({ queryKey: ["jobs"] });
      return client.invalidateQueries({ queryKey: ["results", "fits"] });
    },
  });
}
