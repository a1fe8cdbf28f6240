import { useQuery } from "@tanstack/react-query";

import { api, paged, unwrap } from "@/api/client";
import { useChange } from "@/api/hooks";
import type { Deletion } from "@/ui/Delete";

import type { Picked } from "./files";

/** The newest version of each, or all the versions of one. */
export function useSources(page: number, versions_of?: number) {
  const query = { ...paged(page), versions_of, newest: !versions_of };
  return useQuery({
    queryKey: ["sources", "list", query],
    queryFn: ({ signal }) => unwrap(api.GET("/api/v1/sources", { params: { query }, signal })),
  });
}

export function useSource(id: number | undefined) {
  return useQuery({
    queryKey: ["sources", id],
    queryFn: ({ signal }) =>
      id === undefined
        ? null
        : unwrap(api.GET("/api/v1/sources/{source_id}", { params: { path: { source_id: id } }, signal })),
  });
}

export function useUpload() {
  return useChange("sources", async (picking: Promise<Picked[]>) => {
    const form = new FormData();
    for (const { path, file } of await picking) form.append("source", file, path);
    return unwrap(api.POST("/api/v1/sources", { body: { source: [] }, bodySerializer: () => form }));
  });
}

export function usePublish() {
  return useChange("sources", ({ id, published }: { id: number; published: boolean }) =>
    unwrap(
      api.PATCH("/api/v1/sources/{source_id}", { params: { path: { source_id: id } }, body: { published } }),
    ),
  );
}

export function useRenameSource(source_id: number) {
  return useChange("sources", (source_name: string) =>
    unwrap(
      api.PATCH("/api/v1/sources/{source_id}", { params: { path: { source_id } }, body: { source_name } }),
    ),
  );
}

export function useQuota() {
  return useQuery({ queryKey: ["sources", "quota"], queryFn: () => unwrap(api.GET("/api/v1/quota")) });
}

export function sourceDeletion(source_id: number, versions: "this" | "older" | "all"): Deletion {
  const path = { source_id };
  return {
    scope: versions,
    consequences: () =>
      unwrap(api.GET("/api/v1/sources/{source_id}/consequences", { params: { path, query: { versions } } })),
    run: (confirm) =>
      unwrap(api.DELETE("/api/v1/sources/{source_id}", { params: { path, query: { versions, confirm } } })),
  };
}
