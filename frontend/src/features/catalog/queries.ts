import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";

import { api, unwrap } from "@/api/client";
import type { BoardType, Cell } from "@/api/types";

const MAX_CELLS = 10_000;

export function useCatalog(enabled = true) {
  return useQuery({
    enabled,
    queryKey: ["catalog"],
    queryFn: () => unwrap(api.GET("/api/v1/catalog", { params: { query: { everything: true } } })),
    staleTime: 5 * 60_000,
  });
}

export function useBoardTypes(): (slug: string) => BoardType | undefined {
  const catalog = useCatalog().data;
  return (slug) => catalog?.boards.find((board) => board.slug === slug);
}

/** A board type's slug stands in until the catalogue has come. */
export function useBoardName(): (slug: string) => string {
  const typeOf = useBoardTypes();
  return (slug) => typeOf(slug)?.name ?? slug;
}

export function useCompilers() {
  return useQuery({
    queryKey: ["compilers"],
    queryFn: ({ signal }) => unwrap(api.GET("/api/v1/compilers", { signal })),
    staleTime: Infinity,
  });
}

export function useCellsOf(slug: string) {
  return useQuery({
    queryKey: ["results", "of", slug],
    queryFn: async ({ signal }) => {
      const cells: Cell[] = [];
      for (;;) {
        const query = { algorithm: [slug], limit: MAX_CELLS, offset: cells.length };
        const { items, total } = await unwrap(api.GET("/api/v1/results", { params: { query }, signal }));
        cells.push(...items);
        if (items.length === 0 || cells.length >= total) return cells;
      }
    },
  });
}

const paramsOf = (algorithm: string, keyBits: number | null) => ({
  path: { algorithm },
  query: { key_bits: keyBits ?? undefined },
});

export function useMissingOf(slug: string, keyBits: number | null) {
  return useQuery({
    queryKey: ["results", "missing of", slug, keyBits],
    queryFn: ({ signal }) =>
      unwrap(api.GET("/api/v1/catalog/{algorithm}/missing", { params: paramsOf(slug, keyBits), signal })),
  });
}

export function useQueueMissingOf(slug: string, keyBits: number | null) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: () =>
      unwrap(api.POST("/api/v1/catalog/{algorithm}/missing", { params: paramsOf(slug, keyBits) })),
    onSuccess: () =>
      Promise.all([
        client.invalidateQueries({ queryKey: ["results", "missing of", slug] }),
        client.invalidateQueries({ queryKey: ["jobs"] }),
      ]),
  });
}
