"""The faults that `mutations` plants in copies of the library's portable code."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from string import Template
from typing import Literal

from cipherbed.catalog.library import LIBRARY, load_catalog

Files = dict[str, str]

ALGORITHMS = (
    "chacha20",
    "salsa20",
    "xtea-ctr",
    "sha-1",
    "sha-256",
    "ascon-hash256",
    "ascon-aead128",
    "speck-64",
)
_MASKED_CYCLES = 200_000


@dataclass(frozen=True)
class Mutant:
    algorithm: str
    kind: str
    text: str
    files: Files
    board: str = "uno"
    shows_as: Literal["failure", "leak", "cycles"] = "failure"
    min_cycles: int = 0


def files_of(slug: str) -> Files:
    """As a user would upload it, with its own copy of the common headers."""
    algorithm = load_catalog().algorithms[slug]
    files = {f"common/{path.name}": path.read_text("utf-8") for path in LIBRARY.glob("common/*.h")}
    if algorithm.base:
        base = algorithm.base.identifier
        inner = files_of(algorithm.base.slug)
        files |= {f"base/{n}": t.replace(f"cb_{base}", "base") for n, t in inner.items() if "/" not in n}
        binding = f'#define CB_BASE base\n#define CB_BASE_HEADER "base/{base}.h"\n'
        binding += f"#define CB_BASE_BLOCK_BYTES {algorithm.manifest.block_bytes}\n"
        files["common/base.h"] = binding + files["common/base.h"]
        algorithm = load_catalog().templates[algorithm.folder.name]
    other_headers = {one.header for one in algorithm.manifest.implementations.values()}
    for name in algorithm.manifest.implementations["portable"].sources:
        path = (algorithm.folder / name).resolve()
        headers = path.parent.glob("*.h" if path.parent == algorithm.folder else "permutation.h")
        files |= {
            one.name: re.sub(r'"[./\w-]*/(permutation.h)"', r'"\1"', one.read_text("utf-8"))
            for one in (path, *headers)
            if one.name not in other_headers
        }
    return files


# ---- Slips: one line of the code that buffers, pads, counts and sets up is changed ----

_SLIPPED_FILES = {
    "chacha20": ("message.c", "portable.c", "common/keystream.h"),
    "salsa20": ("message.c", "portable.c"),
    "xtea-ctr": ("portable.c",),
    "sha-256": ("message.c", "common/merkle_damgard.h"),
    "ascon-hash256": ("sponge.c",),
    "ascon-aead128": ("duplex.c", "common/feedback.h"),
}
_STATE = r"(ctx|buffer)->|\b(length|count|left|used|unused|room|sum|blocks)\b"
_SLIPS = {
    "a statement is lost": [(r"^( +)(?!return|const|uint|unsigned|size_t|cb_\w+_ctx)[^;{}/]+;$", r"\1;")],
    "a bound is off by one": [(" < ", " <= "), (" >= ", " > "), (r"\b(56|63|64)\b", r"(\1 - 1)")],
    "a count is too narrow": [
        (r"while \(length", "while ((uint8_t)length"),
        (r"uint32_t blocks", "uint8_t blocks"),
        (r"(\S+\[COUNTER\])\+\+", r"\1 = (uint8_t)(\1 + 1)"),
        (r"cb_shl32\(buffer->blocks, 9\)", r"(uint16_t)\g<0>"),
        (r"count = BLOCK;", "count = 4;"),
        (r"sum >>= 8", "sum >>= 9"),
    ],
    "a sum is replaced": [(r" \+= ", " = "), (r"(ctx|buffer)->used \+ count", "count")],
}


def _lines_for_avr(lines: list[str]) -> Iterator[tuple[int, str]]:
    """A slip is run on an Uno, where one in the code for 32-bit CPUs would change nothing."""
    skipping: list[bool] = []
    for number, line in enumerate(lines):
        if line.startswith("#if"):
            skipping.append(line == "#if CB_WORD32")
        elif line.startswith("#else"):
            skipping[-1] = False
        elif line.startswith("#endif"):
            skipping.pop()
        elif not any(skipping):
            yield number, line


def slips() -> Iterator[Mutant]:
    for slug, names in _SLIPPED_FILES.items():
        files = files_of(slug)
        for name in names:
            lines = files[name].split("\n")
            for number, line in _lines_for_avr(lines):
                if not re.search(_STATE, line) or re.match(r" *(/?\* |#)", line):
                    continue
                for kind, pattern, new in ((k, *edit) for k, edits in _SLIPS.items() for edit in edits):
                    if (changed := re.sub(pattern, new, line, count=1)) != line:
                        text = "\n".join([*lines[:number], changed, *lines[number + 1 :]])
                        where = f"{name}:{number + 1}: `{line.strip()}` to `{changed.strip()}`"
                        yield Mutant(slug, kind, where, files | {name: text})


# ---- Faults of public bug reports: a function of the interface is wrapped ----

_WORK, _TAKES_INPUT, _SETUP = "encrypt decrypt", "encrypt decrypt update aad", "key_setup init"
_RIGHT_TAG = "uint8_t right[16]; cb_ascon_aead128_tag(ctx, right); uint8_t d = 0;"
_WRONG_COMPARISONS = (
    "d ^= right[i] ^ tag[i];",
    "d += right[i] ^ tag[i];",
    "d += right[i] - tag[i];",
    "d |= (i != $n) * (right[i] ^ tag[i]);",
    "d |= (right[i] ^ tag[i]) & 0x7f;",
    "d |= right[i] & ~tag[i];",
    "{ d |= right[i] ^ tag[i]; if (!right[i]) break; }",
)
_MASKED_DELAY = f'__asm__("cli"); __builtin_avr_delay_cycles({_MASKED_CYCLES});'
_DIVISION = "static volatile unsigned sink = 1000; if (length) sink = sink / (*in | 1u) + 999;"
# The functions, the board, and the wrapper's body. $n is drawn from 1 to 15, and $m from 17 to 127.
_WRAPPERS: dict[str, list[tuple[str, str, str]]] = {
    "wrong for one length": [(_TAKES_INPUT, "uno", "if (length == $m) length--; $call")],
    "wrong for a long call": [(_TAKES_INPUT, "uno", "length &= 255; $call")],
    "wrong for an empty call": [("encrypt update", "pxa255", "if (!length) length = 1; $call")],
    "writes past its output": [
        (_WORK, "uno", "$call if (length % 16 == $n) out[length] = 0;"),
        ("final tag", "pxa255", "$call out[-1] = 0;"),
        (_SETUP, "uno", "$call *(uint8_t *)(ctx + 1) = 1;"),
    ],
    "writes to a const input": [
        (_TAKES_INPUT, "uno", "$call if (length == $n) *(volatile uint8_t *)in = *in;"),
        ("key_setup", "host", "$call *(uint8_t *)key = 0;"),
    ],
    "fails in place": [(_WORK, "uno", "if (length) *out = 0; $call")],
    "needs alignment": [
        (_TAKES_INPUT, "pxa255", "if (length > 3) (void)*(const volatile uint32_t *)in; $call"),
        ("key_setup", "pxa255", "(void)*(const volatile uint16_t *)key; $call"),
    ],
    "needs a clean context": [(_SETUP, "uno", "if (*(uint8_t *)ctx == 0xff) return; $call")],
    "keeps one context": [
        ("encrypt update", "uno", "static void *first; ctx = first = first ? first : (void *)ctx; $call")
    ],
    "changes a saved register": [
        ("encrypt final", "uno", '$call __asm__ volatile("inc r1");'),
        (_TAKES_INPUT, "uno", '$call if (length == $n) __asm__ volatile("inc r3");'),
        (_SETUP, "pxa255", '$call __asm__ volatile("add r10, #1");'),
    ],
    "accepts a forgery": [
        ("verify", "uno", f"{_RIGHT_TAG} for (int i = 0; i < 16; i++) {step} return -!!d;")
        for step in _WRONG_COMPARISONS
    ],
    "has a deep frame": [("encrypt final", "uno", 'char big[2500]; $call __asm__("" : : "r"(big));')],
    "masks interrupts": [("encrypt final", "uno", f'{_MASKED_DELAY} $call __asm__("sei");')],
    "leaks": [
        ("key_setup", "uno", 'if (*(const uint32_t *)key == 0x1234$m) __asm__("nop\\nnop\\nnop"); $call'),
        ("key_setup", "pxa255", "static volatile uint8_t table[256]; (void)table[key[$n]]; $call"),
        ("encrypt update", "pxa255", f"{_DIVISION} $call"),
        ("verify", "uno", f"{_RIGHT_TAG} return -!!__builtin_memcmp(right, tag, 16);"),
        ("verify", "pxa255", f"{_RIGHT_TAG} while (d < 16 && right[d] == tag[d]) d++; return -(d < 16);"),
    ],
}


def reported_faults(seed: int) -> Iterator[Mutant]:
    draw = random.Random(seed)
    for slug in ALGORITHMS:
        files = files_of(slug)
        for kind, wrappers in _WRAPPERS.items():
            for functions, board, body in wrappers:
                body = Template(body).safe_substitute(n=draw.randint(1, 15), m=draw.randint(17, 127))
                choices = [found for name in functions.split() if (found := wrapped(files, name, body))]
                if choices:
                    text, changed = draw.choice(choices)
                    if kind == "masks interrupts":
                        yield Mutant(slug, kind, text, changed, board, "cycles", _MASKED_CYCLES)
                    else:
                        yield Mutant(
                            slug, kind, text, changed, board, "leak" if kind == "leaks" else "failure"
                        )


def wrapped(files: Files, function: str, body: str) -> tuple[str, Files] | None:
    """None unless the code has that function, with the parameters that the body uses.

    The wrapper ends its file. A function with a definition for each word size gets one inside each #if.
    """
    pattern = re.compile(rf"(?ms)^(void|int) (cb_\w+_{function})\(([^)]*)\)\n(\{{.*?^\}})")
    sources = {name: text for name, text in files.items() if Path(name).suffix == ".c" and "/" not in name}
    definitions = [(name, found) for name, text in sources.items() for found in pattern.finditer(text)]
    changed, description = dict(files), None
    for name, found in definitions:
        result, symbol, parameters, own_body = found.groups()
        names = re.findall(r"(\w+)(?:\[[^]]*\])?(?:,|$)", parameters)
        if "length" in body and "length" not in names:
            return None
        filled = Template(body).safe_substitute(call=f"sound({', '.join(names)});")
        sound = f"static __attribute__((noinline)) {result} sound({parameters})\n{own_body}"
        wrapper = f"\n{result} {symbol}({parameters})\n{{ {filled} }}\n"
        if len(definitions) == 1:
            changed[name] = files[name].replace(found[0], sound) + wrapper
        else:
            changed[name] = changed[name].replace(found[0], sound + wrapper)
        description = f"{symbol}: {filled}"
    return (description, changed) if description else None
