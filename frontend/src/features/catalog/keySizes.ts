import type { Algorithm, Cell } from "@/api/types";
import { groupBy } from "@/lib/lists";

export type KeySize = Algorithm["key_sizes"][number];

/** The size that a page opens on: the shortest with the best status, and of those one that has results. */
export function openingSize(algorithm: Algorithm, cells: Cell[]): KeySize | undefined {
  const measured = ({ key_bits }: KeySize) => cells.some((cell) => cell.key_bits === key_bits);
  const best = algorithm.key_sizes.filter(({ security }) => security.status === algorithm.security.status);
  const usable = algorithm.key_sizes.filter(({ security }) => security.status !== "broken");
  const strongFirst = [...best.filter(({ key_bits }) => (key_bits ?? 0) >= 128), ...best];
  return strongFirst.find(measured) ?? usable.findLast(measured) ?? strongFirst[0];
}

export function sizesByStatus(algorithm: Algorithm) {
  return [...groupBy(algorithm.key_sizes, ({ security }) => security.status).values()];
}

/** For a select, as in "RSA (512, 768 broken; 1024, 1536 legacy)". */
export function nameWithStatus(algorithm: Algorithm): string {
  const groups = sizesByStatus(algorithm);
  const warnings = groups
    .filter(([{ security }]) => security.status !== "sound")
    .map((sizes) =>
      [groups.length > 1 && sizes.map(({ key_bits }) => key_bits).join(", "), sizes[0].security.status]
        .filter(Boolean)
        .join(" "),
    );
  return warnings.length > 0 ? `${algorithm.name} (${warnings.join("; ")})` : algorithm.name;
}

/** The catalogue's sizes, and any other that has results, as HMAC can have. */
export function sizesOf(algorithm: Algorithm, cells: Cell[]): KeySize[] {
  const all = [...algorithm.key_sizes, ...cells.map(({ key_bits, security }) => ({ key_bits, security }))];
  return [...groupBy(all, (size) => String(size.key_bits)).values()]
    .map(([first]) => first)
    .sort((a, b) => (a.key_bits ?? 0) - (b.key_bits ?? 0));
}
