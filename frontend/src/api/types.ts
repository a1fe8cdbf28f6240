import type { components } from "./schema";

export type Schemas = components["schemas"];

export type Algorithm = Schemas["AlgorithmInfo"];
export type Basis = Schemas["Basis"];
export type Board = Schemas["BoardInfo"];
export type BoardType = Schemas["BoardTypeInfo"];
export type Catalog = Schemas["CatalogInfo"];
export type Cell = Schemas["Cell"];
export type Comparison = Schemas["Comparison"];
export type Job = Schemas["JobSummary"];
export type JobRequest = Schemas["JobRequest"];
export type Kind = Schemas["KindInfo"];
export type Leak = Schemas["Leak"];
export type Mark = Schemas["Row"]["marks"][number];
export type Me = Schemas["Me"];
export type Measurement = Schemas["Measurement"];
export type Outcome = Cell["outcome"];
export type Role = Schemas["Role"];
export type Run = Schemas["RunInfo"];
export type RunDetail = Schemas["RunDetail"];
export type Source = Schemas["SourceInfo"];
export type User = Schemas["UserInfo"];
export type Workload = Measurement["workload"];
