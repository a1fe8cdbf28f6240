import { keepPreviousData, useQuery } from "@tanstack/react-query";

import { api, isRefusal, paged, unwrap } from "@/api/client";
import { useChange } from "@/api/hooks";
import type { Job } from "@/api/types";

const REFRESH_MS = 30_000;

export function useProjects(page: number) {
  const query = paged(page);
  return useQuery({
    queryKey: ["projects", "list", query],
    queryFn: ({ signal }) => unwrap(api.GET("/api/v1/projects", { params: { query }, signal })),
    placeholderData: keepPreviousData,
    refetchInterval: REFRESH_MS,
  });
}

const VERDICT_POLL_MS = 3000;
const VERDICT_EXPECTED_MS = 120_000;

/** A pipeline asks for its verdict just after the job has ended, so the page looks often then. */
export function useVerdicts({ id, finished_at }: Job) {
  return useQuery({
    queryKey: ["projects", "verdicts", id, finished_at],
    queryFn: ({ signal }) =>
      unwrap(api.GET("/api/v1/jobs/{job_id}/verdicts", { params: { path: { job_id: id } }, signal })),
    refetchInterval: ({ state }) => {
      if (!finished_at || isRefusal(state.error)) return false;
      const expected = !state.data?.total && Date.now() - Date.parse(finished_at) < VERDICT_EXPECTED_MS;
      return expected ? VERDICT_POLL_MS : REFRESH_MS;
    },
  });
}

export function useHistory(query: { project: string; owner?: string; branch?: string; limit: number }) {
  return useQuery({
    queryKey: ["projects", "history", query],
    queryFn: ({ signal }) => unwrap(api.GET("/api/v1/projects/history", { params: { query }, signal })),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => !isRefusal(state.error) && REFRESH_MS,
  });
}

export function useMembers(query: { project: string; owner: string }) {
  return useQuery({
    queryKey: ["members", query],
    queryFn: ({ signal }) => unwrap(api.GET("/api/v1/projects/members", { params: { query }, signal })),
  });
}

export function useChangeMember(project: { project: string; owner: string }) {
  return useChange("members", ({ user, add }: { user: string; add: boolean }) => {
    const options = { params: { query: { ...project, user } } };
    return unwrap(
      add ? api.PUT("/api/v1/projects/members", options) : api.DELETE("/api/v1/projects/members", options),
    );
  });
}
