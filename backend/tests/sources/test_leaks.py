"""What is a leak on which board, and what is not."""

import pytest

from scripts.validation.mutation_faults import files_of, wrapped

RIGHT_TAG = "uint8_t right[16], d = 0; cb_ascon_aead128_tag(ctx, right);"
SLOW = '__asm__("nop\\nnop\\nnop");'
DECLASSIFY = '#include "common/declassify.h"\n'


def with_key_setup(body, top=""):
    files = wrapped(files_of("speck-64"), "key_setup", f"$call\n{body}\n")[1]
    return files | {"portable.c": top + files["portable.c"]}


def kinds(report):
    assert report.outcome == "passed", report.reason
    return sorted({leak.kind for leak in report.leaks})


def test_a_branch_that_one_key_in_four_billion_takes_is_found_by_its_line(run):
    line = f"if (key[0] == 1 && key[1] == 2 && key[2] == 3 && key[3] == 4) {SLOW}"
    files = with_key_setup(line)
    number = files["portable.c"].split("\n").index(line) + 1
    uno, pxa255, host = run(files, "uno pxa255 host", "speck-64", key_bits=[128])
    for report in (uno, pxa255):
        (leak,) = report.leaks
        assert (leak.kind, leak.operation, leak.secret) == ("branch", "key-setup", "key")
        assert (leak.function, leak.file, leak.line, leak.code) == (
            "cb_speck_64_key_setup",
            "portable.c",
            number,
            line,
        )
    assert (host.outcome, host.leaks) == ("passed", None)


def test_an_address_matters_only_with_a_cache(run):
    files = with_key_setup("static volatile uint8_t table[256]; (void)table[key[3]];")
    uno, pxa255 = run(files, "uno pxa255", "speck-64", key_bits=[128])
    assert (kinds(uno), [one.kind for one in uno.timing_neutral]) == ([], ["address"])
    assert kinds(pxa255) == ["address"]


@pytest.mark.parametrize(
    ("assembly", "leaks"),
    [
        ("sbrc %0, 0\\n com %0", False),
        ("sbrc %0, 0\\n rjmp .", True),
        ("lsr %0\\n brcc 1f\\n com %0\\n 1:", False),
        ("lsr %0\\n brcc 1f\\n com %0\\n com %0\\n 1:", True),
    ],
)
def test_a_branch_with_equal_cycles_is_told_apart(run, assembly, leaks):
    files = with_key_setup(f'uint8_t byte = key[0]; __asm__ volatile("{assembly}" : "+r"(byte));')
    (report,) = run(files, "uno", "speck-64", key_bits=[128])
    assert (bool(report.leaks), bool(report.timing_neutral)) == (leaks, not leaks)


def test_a_multiplication_takes_variable_time_only_on_the_xscale(run):
    files = with_key_setup("volatile uint32_t word = key[0] * 0x1010101ul; word = word * word;")
    assert list(map(kinds, run(files, "uno pxa255", "speck-64", key_bits=[128]))) == [[], ["duration"]]


@pytest.mark.parametrize(
    ("instruction", "operand", "found"),
    [
        ("umull %0, %1, %2, %3", "word | 0x80000000", []),
        ("smull %0, %1, %2, %3", "word | 0x80000000", ["duration"]),
        ("smull %0, %1, %2, %3", "word >> 2 | 0x40000000", []),
        ("umull %0, %1, %2, %3", "word | 0x04000000", ["duration"]),
    ],
)
def test_a_public_top_bit_can_keep_the_xscales_multiplier_from_ending_early(run, instruction, operand, found):
    inputs = f'"r"(word), "r"({operand})'
    code = "uint32_t low, high, word = (uint32_t)key[0] << 24 | (uint32_t)key[1] << 16;"
    code += f'__asm__ volatile("{instruction}" : "=&r"(low), "=&r"(high) : {inputs});'
    (report,) = run(with_key_setup(code), "pxa255", "speck-64", key_bits=[128])
    assert kinds(report) == found


def test_a_leak_in_the_c_library_is_put_at_the_line_that_calls_it(run):
    files = with_key_setup("static volatile uint32_t sink = 99999; sink = sink / (key[0] | 1) + 99999;")
    for report in run(files, "uno pxa255", "speck-64", key_bits=[128]):
        assert {(leak.function, "div" in leak.via) for leak in report.leaks} == {
            ("cb_speck_64_key_setup", True)
        }


def test_masked_and_declassified_values_are_public(run):
    hidden = f"volatile uint8_t high = key[0] | 0xf0; if (high & 0x80) {SLOW}"
    declared = f"uint8_t byte = key[1]; CB_DECLASSIFY(&byte, 1); if (byte) {SLOW}"
    reports = run(with_key_setup(hidden + declared, DECLASSIFY), "uno pxa255", "speck-64", key_bits=[128])
    assert list(map(kinds, reports)) == [[], []]


@pytest.mark.parametrize(
    ("comparison", "secrets"),
    [
        (
            f"for (int i = 0; i < 16; i++) d |= right[i] ^ tag[i]; if (d) {{ {SLOW} return -1; }} return 0;",
            set(),
        ),
        ("while (d < 16 && right[d] == tag[d]) d++; return -(d < 16);", {"tag"}),
        (f"for (int i = 0; i < 16; i++) if (right[i] != tag[i]) {{ d = 1; {SLOW} }} return -d;", {"tag"}),
    ],
)
def test_only_the_verdict_on_a_tag_is_public(run, comparison, secrets):
    files = wrapped(files_of("ascon-aead128"), "verify", f"{RIGHT_TAG} {comparison}")[1]
    (report,) = run(files, "pxa255", "ascon-aead128")
    assert {leak.secret for leak in report.leaks} == secrets
