import { keepPreviousData, queryOptions, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";

import { api, unwrap, WHOLE_LIST, withQuery } from "@/api/client";
import type { Search } from "@/lib/search";
import type { Deletion } from "@/ui/Delete";

import { queryOf } from "./view";

export function comparisonQuery(query: string) {
  return queryOptions({
    queryKey: ["results", "comparison", query],
    queryFn: ({ signal }) => unwrap(api.GET("/api/v1/comparison", { ...withQuery(query), signal })),
    // So that the page does not ask again for what `prefetch` has just brought.
    staleTime: 2000,
  });
}

export function useComparison(query: string) {
  return useQuery({ ...comparisonQuery(query), placeholderData: keepPreviousData });
}

export function useChoices({ kind, algorithm }: Search, enabled: boolean) {
  const query = queryOf({ kind, algorithm });
  return useQuery({
    enabled,
    queryKey: ["results", "choices", query],
    queryFn: ({ signal }) => unwrap(api.GET("/api/v1/comparison/choices", { ...withQuery(query), signal })),
    placeholderData: keepPreviousData,
  });
}

export function useMissing(query: string) {
  return useQuery({
    queryKey: ["results", "missing", query],
    queryFn: ({ signal }) => unwrap(api.GET("/api/v1/comparison/missing", { ...withQuery(query), signal })),
  });
}

export function useQueueMissing(query: string) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: () => unwrap(api.POST("/api/v1/comparison/missing", withQuery(query))),
    onSuccess: (missing) => {
      client.setQueryData(["results", "missing", query], missing);
      void client.invalidateQueries({ queryKey: ["jobs"] });
    },
  });
}

export function useFreeze() {
  return useMutation({
    mutationFn: (query: string) => unwrap(api.POST("/api/v1/permalinks", withQuery(query))),
  });
}

export function useFrozen(id: string) {
  return useQuery({
    queryKey: ["permalinks", id],
    queryFn: () =>
      unwrap(api.GET("/api/v1/permalinks/{permalink_id}", { params: { path: { permalink_id: id } } })),
    staleTime: Infinity,
  });
}

export function usePermalinks() {
  return useQuery({
    queryKey: ["permalinks"],
    queryFn: () => unwrap(api.GET("/api/v1/permalinks", { params: { query: WHOLE_LIST } })),
  });
}

export function permalinkDeletion(permalink_id: string): Deletion {
  const effects = [
    "Whoever has its address, as from a paper, then finds nothing there. No result is removed.",
  ];
  return {
    consequences: () => Promise.resolve({ effects, dependents: [] }),
    run: () =>
      unwrap(api.DELETE("/api/v1/permalinks/{permalink_id}", { params: { path: { permalink_id } } })),
  };
}
