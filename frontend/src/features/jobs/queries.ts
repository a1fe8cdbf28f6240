import { keepPreviousData, queryOptions, useQuery, useQueryClient } from "@tanstack/react-query";

import { api, isRefusal, paged, unwrap } from "@/api/client";
import { useChange, useRefetchOn } from "@/api/hooks";
import type { Job, JobRequest, Schemas } from "@/api/types";
import { useUser } from "@/features/auth/queries";
import { useSendOnce } from "@/lib/idempotency";
import type { Deletion } from "@/ui/Delete";

const RECENT_JOBS = 20;
const LONG_POLL_SECONDS = 25;

function jobList(query: { limit: number; offset?: number; mine?: boolean }) {
  return queryOptions({
    queryKey: ["jobs", "list", query],
    queryFn: ({ signal }) => unwrap(api.GET("/api/v1/jobs", { params: { query }, signal })),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => (state.data?.items.some((job) => !job.finished_at) ? 1500 : 10_000),
  });
}

export function useJobs(page: number, mine: boolean) {
  return useQuery(jobList({ ...paged(page), mine }));
}

/** Without the starter, which has a bar of its own. Visitors cannot see jobs. */
export function useRecentJobs(): Job[] | undefined {
  const signedIn = useUser() !== undefined;
  return useQuery({ ...jobList({ limit: RECENT_JOBS }), enabled: signedIn }).data?.items.filter(
    (job) => !job.background,
  );
}

/** The oldest, if there are several. */
export function useJobUnderWay(): Job | undefined {
  return useRecentJobs()?.findLast((job) => !job.finished_at);
}

/** Fetches results anew as runs finish. */
export function useLiveResults() {
  const jobs = useRecentJobs();
  useRefetchOn("results", jobs?.map((job) => `${job.id}:${job.finished_runs}`).join());
}

/** Each request waits on the server until the job differs from the version that we hold. */
export function useLiveJob(id: number) {
  const client = useQueryClient();
  const queryKey = ["jobs", id];
  return useQuery({
    queryKey,
    queryFn: ({ signal }) => {
      const held = client.getQueryState<Schemas["JobProgress"]>(queryKey);
      const query = held?.data && !held.error ? { seen: held.data.version, wait: LONG_POLL_SECONDS } : {};
      return unwrap(
        api.GET("/api/v1/jobs/{job_id}/progress", { params: { path: { job_id: id }, query }, signal }),
      );
    },
    refetchInterval: ({ state }) => {
      if (state.data?.finished_at || isRefusal(state.error)) return false;
      return state.error ? 3000 : 400;
    },
  });
}

export function useJobPreview(body: JobRequest | null) {
  return useQuery({
    queryKey: ["preview", body],
    queryFn: ({ signal }) => body && unwrap(api.POST("/api/v1/jobs/preview", { body, signal })),
    placeholderData: keepPreviousData,
  });
}

export function useSubmitJob() {
  const sendOnce = useSendOnce();
  return useChange("jobs", (body: JobRequest) =>
    sendOnce(body, (idempotency_key) =>
      unwrap(api.POST("/api/v1/jobs", { body: { ...body, idempotency_key } })),
    ),
  );
}

export function useCancelJob(id: number) {
  return useChange("jobs", () =>
    unwrap(api.POST("/api/v1/jobs/{job_id}/cancel", { params: { path: { job_id: id } } })),
  );
}

export function useRerunJob(id: number) {
  const sendOnce = useSendOnce();
  const params = { path: { job_id: id } };
  return useChange("jobs", (body: Schemas["Rerun"]) =>
    sendOnce([id, body], (idempotency_key) =>
      unwrap(api.POST("/api/v1/jobs/{job_id}/rerun", { params, body: { ...body, idempotency_key } })),
    ),
  );
}

export function jobDeletion(job_id: number, results: boolean): Deletion {
  const path = { job_id };
  return {
    scope: String(results),
    consequences: () =>
      unwrap(api.GET("/api/v1/jobs/{job_id}/consequences", { params: { path, query: { results } } })),
    run: (confirm) =>
      unwrap(api.DELETE("/api/v1/jobs/{job_id}", { params: { path, query: { results, confirm } } })),
  };
}
