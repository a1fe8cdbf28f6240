"""Secrets are followed through each class of Thumb instruction, in an upload of assembly."""

import pytest

HEADER = """#include <stdint.h>
#define CB_TOY_KEY_BITS 32
#define CB_TOY_BLOCK_BYTES 4
#define CB_LIMIT_ALIGNED_POINTERS
typedef struct { uint32_t key; } cb_toy_ctx;
void cb_toy_key_setup(cb_toy_ctx *ctx, const uint8_t *key);
void cb_toy_encrypt(cb_toy_ctx *ctx, uint8_t *out, const uint8_t *in);
"""
START = """.syntax unified; .thumb; .text; .global cb_toy_key_setup, cb_toy_encrypt
.type cb_toy_key_setup, %function; .type cb_toy_encrypt, %function
cb_toy_key_setup: ldr r1, [r1]; str r1, [r0]; bx lr
cb_toy_encrypt: push {r4-r7, lr}; sub sp, #16; ldr r7, [r0]; ldr r2, [r2]; eors r2, r7; str r2, [r1]
"""
# Each starts with the key in r7 and r0, and public values in r1 to r4. Then comes a branch on r1.
SECRET = [
    *("adds r1, r0, #1", "subs r1, r2, r0", "lsls r1, r0", "lsrs r1, r0, #31", "muls r1, r0", "mvns r1, r0"),
    *(
        "cmp r0, #9; movs r1, #0; adcs r1, r1",
        "lsls r0, #1; sbcs r1, r1",
        "rsbs r1, r0, #0",
        "mov ip, r0; mov r1, ip",
    ),
    *(
        "uxtb r1, r0",
        "sxth r1, r0; lsrs r1, #31",
        "uxtb r1, r0; rev r1, r1; lsrs r1, #24",
        "push {r0}; pop {r1}",
    ),
    *("str r0, [sp, #4]; mov r2, sp; ldrb r1, [r2, #7]", "mov r2, sp; stm r2!, {r0, r3}; ldr r1, [sp]"),
    "cmp r0, #9; mrs r1, apsr; lsrs r1, #28",
]
PUBLIC = [
    *("eors r0, r0; movs r1, r0", "uxtb r1, r0; lsrs r1, #8", "movs r1, #0; ands r1, r0", "orrs r1, r0"),
    *("uxtb r1, r0; rev16 r1, r1; uxtb r1, r1", "push {r0, r2}; pop {r0, r1}", "subs r1, r0, r0"),
]
M4_SECRET = [
    *(
        "eor r1, r2, r0, ror #3",
        "ubfx r1, r0, #4, #2",
        "movs r1, #0; bfi r1, r0, #8, #1",
        "rbit r1, r0",
        "clz r1, r0",
    ),
    *(
        "umaal r2, r1, r3, r0",
        "umlal r0, r1, r2, r3",
        "mla r1, r2, r3, r0",
        "smlad r1, r2, r3, r0",
        "usat r1, #8, r0",
    ),
    *("uadd8 r2, r0, r3; sel r1, r3, r4", "movs r2, #0; pkhtb r1, r2, r0, asr #16", "uxtab r1, r2, r0"),
    *("vmov s3, r0; vmov r2, r1, d1", "vmov s4, s5, r2, r0; vmov.f32 s6, s5; vmov r1, s6"),
    *("vmov s1, r0; vstr d0, [sp]; ldrd r2, r1, [sp]", "vmov s1, r0; vpush {s0-s1}; pop {r0, r1}"),
    *("mov r2, sp; str r0, [r2, #4]!; ldr r1, [r2], #4", "cmp r0, #9; it lo; movlo r1, #0"),
    *(
        "vmov s0, r0; vcmp.f32 s0, #0; vmrs APSR_nzcv, fpscr; it eq; moveq r1, #0",
        "lsrs r0, #1; rrx r1, r2; lsrs r1, #31",
    ),
]
M4_PUBLIC = [
    *(
        "and r1, r0, #0xff00; uxtb r1, r1",
        "mov r1, r0; movt r1, #0; lsrs r1, #16",
        "mov r1, r0; bfc r1, #0, #32",
    ),
    *("vmov s2, s3, r0, r2; vmov r1, s3", "strd r0, r2, [sp]; ldr r1, [sp, #4]", "udiv r1, r2, r3"),
    *(
        "cmp r0, #9; ite lo; movlo r2, #0; movhs r2, #1",
        "mov r1, r0; movw r1, #3",
        "pkhbt r1, r2, r0; uxth r1, r1",
    ),
]
M4_OWN = {
    "udiv r2, r0, r3": "duration",
    "sdiv r2, r3, r0": "duration",
    "cbz r0, 2f; nop; 2:": "branch",
    "cmp r0, #9; it lo; ldrlo r2, [sp]": "branch",
    "and r0, #1; tbb [pc, r0]; .byte 1, 1": "branch",
}


@pytest.mark.parametrize("slug", ["zero", "nucleo-l4r5"])
def test_each_line_that_leaks_is_found_and_no_other(slug, tmp_path, cli):
    is_m4 = slug != "zero"
    lines = dict.fromkeys(SECRET + M4_SECRET * is_m4, "branch") | dict.fromkeys(PUBLIC + M4_PUBLIC * is_m4)
    lines |= M4_OWN if is_m4 else {}
    setting = "movs r0, r7; movs r1, #1; movs r2, #2; movs r3, #3; movs r4, #4"
    body = "".join(f"{setting}; {line}; cmp r1, #0; beq 1f; nop; 1:\n" for line in lines)
    (tmp_path / "cb_toy.h").write_text(HEADER)
    (tmp_path / "toy.S").write_text(f"{START}{body}add sp, #16; pop {{r4-r7, pc}}\n")

    done = cli("bench", "--source", tmp_path, "--board", slug, "--samples", 1, "--json")
    (run,) = done.json["runs"]
    assert run["outcome"] == "passed", run["reason"]
    found = {list(lines)[leak["line"] - START.count("\n") - 1]: leak["kind"] for leak in run["leaks"]}
    assert found == {line: kind for line, kind in lines.items() if kind}
