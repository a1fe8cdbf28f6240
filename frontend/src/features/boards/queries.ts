import { keepPreviousData, useQuery } from "@tanstack/react-query";

import { api, paged, unwrap, WHOLE_LIST } from "@/api/client";
import { useChange } from "@/api/hooks";
import type { Schemas } from "@/api/types";
import type { Deletion } from "@/ui/Delete";

const LIVE = { refetchInterval: 3000 };

export function useBoards(page = 1, retired = false) {
  const query = { ...paged(page, WHOLE_LIST.limit), retired };
  return useQuery({
    queryKey: ["boards", "page", query],
    queryFn: ({ signal }) => unwrap(api.GET("/api/v1/boards", { params: { query }, signal })),
    placeholderData: keepPreviousData,
    ...LIVE,
  });
}

export function useBoard(board_id: number) {
  return useQuery({
    queryKey: ["boards", board_id],
    queryFn: ({ signal }) =>
      unwrap(api.GET("/api/v1/boards/{board_id}", { params: { path: { board_id } }, signal })),
    ...LIVE,
  });
}

export function useChangeBoard(board_id: number) {
  return useChange("boards", (body: Schemas["BoardChange"]) =>
    unwrap(api.PATCH("/api/v1/boards/{board_id}", { params: { path: { board_id } }, body })),
  );
}

export function useOrderSelfTest(board_id: number) {
  return useChange("boards", () =>
    unwrap(api.POST("/api/v1/boards/{board_id}/self-test", { params: { path: { board_id } } })),
  );
}

export function useLabs(retired = false) {
  return useQuery({
    queryKey: ["boards", "labs", retired],
    queryFn: () => unwrap(api.GET("/api/v1/labs", { params: { query: { ...WHOLE_LIST, retired } } })),
  });
}

/** Gives the new lab's first token. */
export function useCreateLab() {
  return useChange("boards", async (name: string) => {
    const { id } = await unwrap(api.POST("/api/v1/labs", { body: { name } }));
    const params = { path: { lab_id: id } };
    return unwrap(api.POST("/api/v1/labs/{lab_id}/tokens", { params, body: { name: "agent" } }));
  });
}

export function useRenameBoard(board_id: number) {
  return useChange("boards", (name: string) =>
    unwrap(api.PATCH("/api/v1/boards/{board_id}", { params: { path: { board_id } }, body: { name } })),
  );
}

const changeLab = (lab_id: number, body: Schemas["LabChange"]) =>
  unwrap(api.PATCH("/api/v1/labs/{lab_id}", { params: { path: { lab_id } }, body }));

export function useRenameLab(id: number) {
  return useChange("boards", (name: string) => changeLab(id, { name }));
}

export function useRestoreLab(id: number) {
  return useChange("boards", () => changeLab(id, { retired: false }));
}

export function boardRetirement(board_id: number): Deletion {
  const path = { board_id };
  return {
    consequences: () => unwrap(api.GET("/api/v1/boards/{board_id}/consequences", { params: { path } })),
    run: (confirm) =>
      unwrap(api.DELETE("/api/v1/boards/{board_id}", { params: { path, query: { confirm } } })),
  };
}

export function labRetirement(lab_id: number): Deletion {
  const path = { lab_id };
  return {
    consequences: () => unwrap(api.GET("/api/v1/labs/{lab_id}/consequences", { params: { path } })),
    run: (confirm) => unwrap(api.DELETE("/api/v1/labs/{lab_id}", { params: { path, query: { confirm } } })),
  };
}
