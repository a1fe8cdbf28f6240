import { useNavigate, useParams, useRouter, useSearch } from "@tanstack/react-router";
import { useEffect, useState } from "react";

import { parseSearch, type Search } from "@/lib/search";

/** The page's query string, and a way to change part of it. */
export function useUrlState(): [Search, (change: Search) => void] {
  const search = useSearch({ from: "__root__" });
  const navigate = useNavigate();
  return [
    search,
    (change) =>
      void navigate({ to: ".", search: (old: Search) => ({ ...old, ...change }), resetScroll: false }),
  ];
}

/**
 * The query string of a form, and a way to replace all of it. Typing adds nothing to the history, and shows
 * at once: an input that waited for the router would lose its caret.
 */
export function useUrlForm(): [Search, (search: Search) => void] {
  const { history } = useRouter();
  const navigate = useNavigate();
  const [path] = useState(history.location.pathname);
  const [search, setSearch] = useState(() => parseSearch(history.location.search));
  useEffect(
    () =>
      history.subscribe(({ location, action }) => {
        if (action.type !== "REPLACE" && location.pathname === path) setSearch(parseSearch(location.search));
      }),
    [history, path],
  );
  return [
    search,
    (next) => {
      setSearch(next);
      void navigate({ to: ".", search: next, replace: true, resetScroll: false });
    },
  ];
}

/** What the page's path has in the place of `$name`. */
export function usePathPart(name: "id" | "slug"): string {
  return useParams({ strict: false })[name] ?? "";
}
