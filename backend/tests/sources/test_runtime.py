"""What users' code is given: a heap, a C library, and the hashes that post-quantum folders expect."""

import hashlib
import json

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

MASK = "ctx->place = 0;"


def with_start(files, statements, before=""):
    code = files["cb_toy.c"].replace(MASK, f"{MASK} {statements}")
    return files | {"cb_toy.c": f"#include <stdlib.h>\n{before}\n{code}"}


def test_the_peak_of_the_heap_counts_as_ram_on_every_board(toy, run):
    """The first block is used again, so the peak is that of the last two."""
    used = (
        "volatile char *a = malloc(300), *b; *a = 1; free((void *)a); "
        "a = calloc(2, 100); b = realloc(0, 200);"
    )
    files = with_start(toy(), used + "ctx->place = a[199] + (*b = 0); free((void *)a); free((void *)b);")
    uno, arm, host = run(files, "uno pxa255 host", operations=["encrypt"])
    assert [one.heap_bytes for one in (uno, arm, host)] == [2 * (200 + 2), 2 * (200 + 8), 2 * (208 + 16)]
    assert uno.ram_bytes == uno.static_ram_bytes + uno.context_bytes + uno.stack_bytes + 404


def test_what_only_an_old_context_held_is_freed_but_a_lasting_table_is_not(toy, run):
    table = "if (!table) { table = malloc(sizeof *table); *table = calloc(1, 50); }"
    lost = "volatile char *volatile own = malloc(100); for (int i = 0; i < 100; i++) own[i] = 1;"
    files = with_start(toy(), f"{table} {lost} ctx->place = (*table)[7];", "static char **table;")
    uno, arm = run(files, "uno pxa255", operations=["encrypt"])
    assert [(one.outcome, one.heap_bytes) for one in (uno, arm)] == [
        ("passed", 4 + 52 + 102),
        ("passed", 16 + 64 + 112),
    ]


@pytest.mark.parametrize(("size", "cause"), [(2000, "2,002 of heap"), (30_000, "its heap is full")])
def test_too_much_heap_does_not_fit(size, cause, toy, run):
    (report,) = run(with_start(toy(), f"char *volatile a = malloc({size}); free(a);"), "uno")
    assert report.outcome == "does-not-fit"
    assert cause in report.reason


def test_variables_that_several_files_define_are_one(toy, run):
    files = with_start(toy(), "prepare(); if (scale != 3 || shift != 9) abort();", "void prepare(void);")
    files["cb_toy.h"] = files["cb_toy.h"].replace("typedef", "int scale, shift;\ntypedef", 1)
    files |= {"prepare.c": "int scale; void prepare(void) { scale = 3; }", "values.c": "int shift = 9;"}
    assert [one.outcome for one in run(files, "uno pxa255", operations=["encrypt"])] == ["passed"] * 2


LIBC = r"""
    #include <assert.h>
    #include <ctype.h>
    #include <stdio.h>
    #include <stdlib.h>
    #include <string.h>
    static int order(const void *a, const void *b) { return *(const char *)a - *(const char *)b; }
    #define LENGTH(...) snprintf(out, sizeof out, __VA_ARGS__)
    #define PRINTS(text, ...) assert(LENGTH(__VA_ARGS__) == strlen(text) && !strcmp(out, text))
    void check(void) {
        char out[40], *end;
        PRINTS("-0012| ab|7  |FF|c|%", "%05d|%3.2s|%-3u|%X|%c|%%", -12, "abc", 7, 255, 'c');
        PRINTS("123456789abcdef0 007", "%llx %.*zu", 0x123456789abcdef0, 3, (size_t)7);
        assert(snprintf(out, 3, "%s", "long") == 4 && !strcmp(out, "lo"));
        strcat(strcpy(out, "the quick"), " brown fox");
        assert(strchr(out, 'o') == out + 12 && strrchr(out, 'o') == out + 17 && strstr(out, "own") == out +
        12); assert(!strstr(out, "dog") && strncmp(out, "the r", 5) < 0 && !memchr(out, 'q', 4));
        qsort(out, strlen(out), 1, order);
        assert(!strcmp(out, "   bcefhiknooqrtuwx"));
        assert(strtol(" -0x1fz", &end, 0) == -31 && *end == 'z' && atoi("42") == 42 && toupper('q') == 'Q');
        printf("%s", strncpy(out, "a", 5));
        assert(!out[4]);
    }"""


def test_a_board_with_no_c_library_gets_one_that_agrees_with_the_hosts(toy, run):
    files = with_start(toy(), "static char done; if (!done) check(); done = 1;", "void check(void);")
    files |= {"check.c": LIBC}
    (report,) = run(files, "pxa255", operations=["encrypt"], optimisations=["0"])
    assert (report.outcome, report.check) == ("passed", "own-host-build")


def test_the_supplied_hashes_ciphers_and_sorts_are_right(run):
    """A hash whose digest is what each of them makes of the message's start."""
    calls = {
        "sha224(out, in, 40)": hashlib.sha224,
        "sha384(out, in, 40)": hashlib.sha384,
        "crypto_hash_sha512(out, in, 40)": hashlib.sha512,
        "sha3_384(out, in, 40)": hashlib.sha3_384,
    }
    message = bytes(range(90, 50, -1))
    expected = b"".join(make(message).digest() for make in calls.values()) + hashlib.shake_128(
        message
    ).digest(168)
    expected += (
        Cipher(algorithms.AES(message[:24]), modes.CTR(message[:12] + bytes(4))).encryptor().update(bytes(20))
    )
    expected += b"".join(sorted((message[n : n + 4] for n in range(0, 40, 4)), key=lambda word: word[::-1]))
    steps = "".join(f"{call}; out += {make().digest_size};" for call, make in calls.items())
    headers = ("aes", "crypto_hash_sha512", "crypto_sort_uint32", "fips202", "sha2")
    files = {
        "api.h": f"#define CRYPTO_BYTES {len(expected)}",
        "hash.c": "".join(f'#include "{name}.h"\n' for name in headers)
        + f"""int crypto_hash(unsigned char *out, const unsigned char *given, unsigned long long length) {{
            uint32_t words[10] = {{0}}; unsigned char *in = memcpy(words, given, length < 40 ? length : 40);
            shake128ctx sponge; aes192ctx aes; {steps}
            shake128_absorb(&sponge, in, 40); shake128_squeezeblocks(out, 1, &sponge);
            aes192_ctr_keyexp(&aes, in); aes192_ctr(out + 168, 20, in, &aes);
            crypto_sort_uint32(words, 10); memcpy(out + 188, words, 40); return 0; }}""",
        "vectors.json": json.dumps({"cases": [{"input": message.hex(), "output": expected.hex()}]}),
    }
    (report,) = run(files, "host")
    assert (report.outcome, report.check) == ("passed", "vectors")
