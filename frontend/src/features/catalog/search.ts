// Finds algorithms as people spell them. The commands do the same, in backend/cipherbed/catalog/names.py.
import type { ComboboxItem, ComboboxParsedItem, OptionsFilter } from "@mantine/core";

import type { Algorithm } from "@/api/types";

/** An uploaded algorithm is not in the catalogue, and has only a slug and a name. */
export type Searchable = Pick<Algorithm, "slug" | "name"> & Partial<Pick<Algorithm, "aliases" | "key_bits">>;

/** `algorithmChoices` makes these. An option without `algorithm` is found by its value and label. */
type Option = ComboboxItem & { algorithm?: Searchable };

const SEPARATORS = /[\s_/.\-\u2010-\u2015]+/;

/** `SHA_256`, `sha-256` and `Sha256` are one name. */
export function fold(text: string): string {
  return text.toLowerCase().split(SEPARATORS).join("");
}

/** As in `aes-128-gcm` and `aes-gcm-128`. Never before a number: `hmac-sha-1` is not `hmac-sha-256-1`. */
function withKeySizes(name: string, sizes: number[]): string[] {
  const words = name.split(SEPARATORS);
  return words.flatMap((_, at) => {
    const [head, tail] = [words.slice(0, at + 1).join(""), words.slice(at + 1).join("")];
    return /^\d/.test(tail) ? [] : sizes.map((bits) => `${head}${bits}${tail}`);
  });
}

/** 3 if the text is a whole name, 2 if a name begins with it, 1 if a name contains it, and else 0. */
export function matchScore({ slug, name, aliases = [], key_bits = [] }: Searchable, typed: string): number {
  const wanted = fold(typed);
  const spellings = [slug, name, ...aliases]
    .flatMap((one) => [one, ...withKeySizes(one, key_bits)])
    .map(fold);
  if (spellings.includes(wanted)) return 3;
  if (spellings.some((one) => one.startsWith(wanted))) return 2;
  return spellings.some((one) => one.includes(wanted)) ? 1 : 0;
}

function scoreOf(item: ComboboxParsedItem, typed: string): number {
  if ("group" in item) return Math.max(0, ...item.items.map((option) => scoreOf(option, typed)));
  const { value, label, algorithm } = item as Option;
  // A label may say more than the name, such as "(broken)".
  return Math.max(
    matchScore({ slug: value, name: label }, typed),
    algorithm ? matchScore(algorithm, typed) : 0,
  );
}

function bestFirst<Item>(items: Item[], score: (item: Item) => number): Item[] {
  return items
    .map((item) => ({ item, score: score(item) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ item }) => item);
}

/** For the `filter` of a select. The best match comes first, so that Enter takes SHA-256 for "sha256". */
export const filterAlgorithms: OptionsFilter = ({ options, search }) => {
  if (!fold(search)) return options;
  const score = (item: ComboboxParsedItem) => scoreOf(item, search);
  return bestFirst(options, score).map((item) =>
    "group" in item ? { ...item, items: bestFirst(item.items, score) } : item,
  );
};

/** For the list of algorithms, which also finds a standard, a designer or a status. */
export function searchAlgorithms(algorithms: Algorithm[], typed: string): Algorithm[] {
  const wanted = fold(typed);
  if (!wanted) return algorithms.filter(({ featured }) => featured);
  const described = ({ standard, designers, key_sizes }: Algorithm) =>
    [standard ?? "", ...designers, ...key_sizes.map(({ security }) => security.status)].some((text) =>
      fold(text).includes(wanted),
    );
  return bestFirst(algorithms, (one) => matchScore(one, typed) || Number(described(one)));
}
