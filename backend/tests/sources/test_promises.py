"""Each promise of an interface is checked, and a broken one is named with its input and its function."""

import pytest

from cipherbed.errors import InputError
from scripts.validation.mutation_faults import files_of, wrapped

ONLY_AVR = "#ifndef __AVR__\n#error only for an AVR\n#endif\n"
RIGHT_TAG = "uint8_t right[16], d = 0; cb_ascon_aead128_tag(ctx, right);"
ONE_CONTEXT = "static void *first; ctx = first = first ? first : (void *)ctx; $call"
WORD_LOAD = "if (length > 3) (void)*(const volatile uint32_t *)in; $call"


def planted(algorithm, function, body):
    return wrapped(files_of(algorithm), function, body)[1]


def edited(files, name, old, new):
    assert old in files[name]
    return files | {name: files[name].replace(old, new)}


def declaring(files, macro):
    header = next(name for name in files if name.endswith(".h") and "/" not in name)
    return files | {header: f"#define {macro}\n{files[header]}"}


@pytest.mark.parametrize(
    ("function", "body", "board", "reason"),
    [
        (
            "encrypt",
            "if (length == 77) length--; $call",
            "uno",
            "for a message of 77 bytes, cb_ctr_encrypt gives a ciphertext that is wrong from byte 76",
        ),
        ("encrypt", "length &= 255; $call", "uno", '"one long call": for a message of 256 bytes,'),
        ("encrypt", "ctx->left = 0; $call", "host", "for a message of 2 bytes in calls of 1 + 1,"),
        ("encrypt", "if (length) *out = 0; $call", "pxa255", '"in place": for a message of 1 byte,'),
        (
            "encrypt",
            "$call if (length == 5) out[5] = 0;",
            "host",
            "cb_ctr_encrypt writes to offset 5 of its output, which has 5 bytes",
        ),
        ("key_setup", "$call *(uint8_t *)(ctx + 1) = 1;", "pxa255", "writes to offset 36 of its context"),
        (
            "iv_setup",
            "$call *(volatile uint8_t *)iv = *iv;",
            "uno",
            "cb_ctr_iv_setup (portable.c:69) writes to byte 0 of its iv",
        ),
        ("key_setup", "if (*(uint8_t *)ctx != 0xff) $call", "uno", "in a context that was full of 0xff"),
        ("encrypt", ONE_CONTEXT, "uno", '"two contexts in turn"'),
        ("encrypt", '$call if (length == 9) __asm__("inc r1");', "uno", "r1 is 0x1 on return, not 0x0"),
        ("iv_setup", '$call __asm__("add r10, #1");', "pxa255", '"the calling convention"'),
    ],
)
def test_a_broken_promise_is_named(run, function, body, board, reason):
    (report,) = run(planted("xtea-ctr", function, body), board, "xtea-ctr")
    assert (report.outcome, report.measurements, report.leaks) == ("wrong-output", [], None)
    assert reason in report.reason


def test_a_counter_must_carry(run):
    files = files_of("xtea-ctr")
    (short,) = run(edited(files, "portable.c", "count = BLOCK;", "count = 4;"), "uno", "xtea-ctr")
    assert '"an IV just below a carry"' in short.reason
    assert "under the IV 21212121fffffffe" in short.reason

    narrow = edited(
        files_of("chacha20"), "portable.c", "[COUNTER]++", "[COUNTER] = (ctx->input[COUNTER] + 1) & 255"
    )
    (known,) = run(narrow, "pxa255", "chacha20")
    assert '"a long stream"' in known.reason
    assert "is wrong from byte 16384" in known.reason
    (new,) = run(narrow, "pxa255")
    assert "repeats its keystream after 16,384 bytes" in new.reason


def test_a_second_iv_starts_afresh(run):
    stale = edited(files_of("xtea-ctr"), "portable.c", "iv, BLOCK);\n    ctx->left = 0;", "iv, BLOCK);")
    stale = edited(stale, "portable.c", "(void)iv_length;", "ctx->left = 0;")
    (report,) = run(stale, "host", "xtea-ctr")
    assert "after one of 3 bytes under the same key setup and another IV" in report.reason
    (limited,) = run(declaring(stale, "CB_LIMIT_ONE_IV"), "host", "xtea-ctr")
    assert (limited.outcome, limited.limits) == ("passed", ["only one IV for each key setup"])


def test_an_unaligned_access_matters_only_on_a_cpu_that_cares(run):
    uno, pxa255 = run(planted("xtea-ctr", "encrypt", WORD_LOAD), "uno pxa255", "xtea-ctr")
    assert (uno.outcome, pxa255.outcome) == ("passed", "crashed")
    assert "with its input at an address 1 past a multiple of 8, cb_ctr_encrypt (portable.c:" in pxa255.reason
    assert "declare CB_LIMIT_ALIGNED_POINTERS" in pxa255.reason


@pytest.mark.parametrize(
    ("body", "macro", "promise", "limit"),
    [
        (WORD_LOAD, "CB_LIMIT_ALIGNED_POINTERS", "alignment", "only aligned pointers"),
        ("if (length) *out = 0; $call", "CB_LIMIT_NO_OVERLAP", "in-place", "not in place"),
        (ONE_CONTEXT, "CB_LIMIT_ONE_CONTEXT 1", "two-contexts", "only one context at a time"),
        ("ctx->left = 0; $call", "CB_LIMIT_SPLIT_AT_BLOCKS 8", None, "splits only at blocks of 8 bytes"),
        ("length &= ~7u; $call", "CB_LIMIT_WHOLE_BLOCKS (2 * 4)", None, "only whole blocks of 8 bytes"),
    ],
)
def test_a_declared_limit_takes_the_place_of_its_check(run, body, macro, promise, limit):
    (report,) = run(declaring(planted("xtea-ctr", "encrypt", body), macro), "pxa255", "xtea-ctr", bytes=[20])
    assert (report.outcome, report.limits) == ("passed", [limit]), report.reason
    assert promise not in report.checked
    assert {"lengths", "long-stream", "writes", "convention"} <= report.checked.keys()


@pytest.mark.parametrize(
    ("macro", "message"),
    [("CB_LIMIT_NO_OVERLAPS", "is not a limit"), ("CB_LIMIT_WHOLE_BLOCKS", "as the bytes in a block")],
)
def test_a_misspelt_limit_is_refused(source_of, macro, message):
    with pytest.raises(InputError, match=message):
        source_of(declaring(files_of("xtea-ctr"), macro))


@pytest.mark.parametrize(
    ("step", "forgery"),
    [
        ("d ^= right[i] ^ tag[i];", "the same change in bytes 0 and 1"),
        ("d |= (i != 11) * (right[i] ^ tag[i]);", "of byte 11 flipped"),
        ("{ d |= right[i] ^ tag[i]; if (!right[i]) break; }", "right up to a zero byte"),
    ],
)
def test_forgeries_need_no_vectors(run, step, forgery):
    body = f"{RIGHT_TAG} for (int i = 0; i < 16; i++) {step} return -!!d;"
    (report,) = run(planted("ascon-aead128", "verify", body), "host")
    assert '"forgeries are rejected"' in report.reason
    assert forgery in report.reason


def test_a_new_aead_must_authenticate_all_of_its_associated_data(run):
    (report,) = run(planted("ascon-aead128", "aad", "(void)in; (void)length; (void)sound;"), "host")
    assert "a zero byte added to the associated data, cb_ascon_aead128_verify accepts it" in report.reason


def test_code_with_no_host_build_must_agree_with_itself(run):
    files = planted("sha-1", "update", "if (length == 1 && ctx->buffer.used == 1) length = 0; $call")
    (report,) = run(edited(files, "message.c", '#include "sha_1.h"', f'{ONLY_AVR}#include "sha_1.h"'), "uno")
    assert "for a message of 2 bytes in calls of 1 + 1" in report.reason


def test_each_interface_brings_its_own_limits(sample, run):
    (estream,) = run(sample("estream"), "pxa255", "salsa20")
    assert estream.limits == ["splits only at blocks of 80 bytes", "not in place", "only aligned pointers"]
    (felics,) = run(sample("felics"), "pxa255")
    assert felics.limits == ["only aligned pointers"]

    files = edited(sample("aead"), "encrypt.c", "*clen =", "*c ^= mlen && c == m; *clen =")
    (overlapping,) = run(files, "host", "ascon-aead128")
    assert '"in place"' in overlapping.reason
    (declared,) = run(
        files | {"api.h": files["api.h"] + "#define CRYPTO_NOOVERLAP 1\n"}, "host", "ascon-aead128"
    )
    assert (declared.outcome, declared.limits) == ("passed", ["not in place"])


def test_state_in_a_global_variable_is_a_limit_on_every_board(run):
    files = files_of("xtea-ctr")
    files = edited(files, "portable.c", "enum { BLOCK", "static uint8_t left;\nenum { BLOCK")
    files = edited(files, "portable.c", "&ctx->left", "&left")
    files = edited(files, "portable.c", "iv, BLOCK);\n    ctx->left = 0;", "iv, BLOCK);\n    left = 0;")
    assert '"two contexts in turn"' in run(files, "uno", "xtea-ctr")[0].reason
    for report in run(declaring(files, "CB_LIMIT_ONE_CONTEXT"), "uno host", "xtea-ctr", bytes=[21]):
        assert (report.outcome, report.limits) == ("passed", ["only one context at a time"]), report.reason
