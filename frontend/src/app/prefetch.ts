import { canvasModule } from "@/charts/queries";
import { meQuery, siteQuery } from "@/features/auth/queries";
import { comparisonQuery } from "@/features/compare/queries";
import { PLOTS, queryOf, withOpeningView } from "@/features/compare/view";
import { oneOf, parseSearch } from "@/lib/search";

import { queryClient } from "./queryClient";

/** Asks at once for all that the first page would ask for in turn as it is drawn. The page shows any error. */
export function prefetch() {
  const asked: Promise<unknown>[] = [queryClient.query(meQuery), queryClient.query(siteQuery)];
  if (location.pathname === "/") {
    const search = parseSearch(location.search);
    asked.push(queryClient.query(comparisonQuery(queryOf(withOpeningView(search)))));
    if (oneOf(search.view, PLOTS)) asked.push(queryClient.query(canvasModule));
  }
  void Promise.allSettled(asked);
}
