import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";

import { api, paged, unwrap } from "@/api/client";
import { useChange } from "@/api/hooks";
import type { Source } from "@/api/types";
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

/** Gives `useSource` a source that is here already, so that it need not wait. */
export function useRememberSource(): (source: Source) => void {
  const client = useQueryClient();
  return (source) => void client.setQueryData(["sources", source.id], source);
}

interface Sending {
  files: Promise<Picked[]>;
  manifest?: string;
}

/** The options of a request that has these files as its body. */
async function withFiles({ files, manifest }: Sending) {
  const form = new FormData();
  for (const { path, file } of await files) form.append("source", file, path);
  if (manifest) form.append("manifest", manifest);
  return { body: { source: [] }, bodySerializer: () => form };
}

export function useUpload() {
  return useChange("sources", async (sending: Sending) =>
    unwrap(api.POST("/api/v1/sources", await withFiles(sending))),
  );
}

export function useDraft() {
  return useMutation({
    mutationFn: async ({ files, ...query }: Sending & { algorithm?: string; kind?: string }) =>
      unwrap(api.POST("/api/v1/sources/draft", { ...(await withFiles({ files })), params: { query } })),
  });
}

/** As if its archive had been dropped. */
export async function storedFiles({ id, name }: Source): Promise<Picked[]> {
  const params = { path: { source_id: id } };
  const blob = await unwrap(api.GET("/api/v1/sources/{source_id}/archive", { params, parseAs: "blob" }));
  return [{ path: `${name}.tar.gz`, file: new File([blob], `${name}.tar.gz`) }];
}

/** Of a job's runs, the first that failed, or else the first. */
export function useTellingRun(job: number) {
  return useQuery({
    queryKey: ["runs", "telling", job],
    queryFn: async ({ signal }) => {
      const { items } = await unwrap(api.GET("/api/v1/runs", { params: { query: { job } }, signal }));
      const run = items.find(({ outcome }) => outcome && outcome !== "passed") ?? items[0];
      return { run, ended: items.every(({ outcome }) => outcome) };
    },
    refetchInterval: ({ state }) => (state.data?.ended ? false : 700),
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
