"""Sequences worked from the rules in docs/cortex-m.md, and what the emulator refuses."""

import pytest

from cipherbed_agent.board_types import board_types
from cipherbed_agent.boards.base import BoardConfig
from cipherbed_agent.boards.factory import open_board
from cipherbed_agent.contract import Observation, Plan
from cipherbed_agent.families.cortex_m.boards import DirectBoard
from cipherbed_agent.play import play

BELOW = "mov r0, sp; subs r0, #64; nop;"
# Each with its cycles beyond those of an empty entry.
SEQUENCES = {
    "zero": {
        "movs r0, #1; muls r0, r0": 2,
        f"{BELOW} ldr r1, [r0]; str r1, [r0]": 3 + 4,
        f"{BELOW} stm r0!, {{r1-r3}}": 3 + 4,
        "movs r0, #0; bne 1f; 1: beq 2f; 2:": 1 + 1 + 2,
        "push {r4, lr}; bl 1f; pop {r4, pc}; 1:": 3 + 3 + 5,
        "dmb": 3,
    },
    "nucleo-l4r5": {
        "umaal r0, r1, r2, r3; smlad r0, r1, r2, r3; vmov s0, r0; vmov r0, r1, d0": 3 + 2,
        f"{BELOW} ldr r1, [r0]; ldr r2, [r0, #4]; ldr r3, [r0, #8]": 3 + 2 + 1 + 1,
        f"{BELOW} ldr r1, [r0]; str r1, [r0]": 3 + 2,
        f"{BELOW} str r0, [r0]; nop; ldr r1, [r0]; ldr r2, [r1]": 3 + 2 + 2 + 2,
        f"{BELOW} mov r1, r0; ldr r2, [r1]": 3 + 1 + 3,
        f"{BELOW} str r1, [r0]; ldr r2, [r0]": 3 + 1 + 3,
        f"{BELOW} ldrd r2, r3, [r0]; stm r0, {{r1-r3}}": 3 + 3 + 4,
        f"{BELOW} ldr r1, [r0, #2]; nop; ldr r1, [r0, #1]": 3 + 3 + 1 + 4,
        "nop; nop.w; nop.w; nop.w": 1 + 3 + 1,
        "b 1f; 1: nop.w": 2 + 1 + 1,
        "movs r0, #0; itte ne; ldrne r1, [r0]; ldrne r1, [r0]; moveq r1, r0": 1 + 0 + 3,
        "movs r0, #0; itt ne; movne r1, r0; bxne r0; nop": 1 + 0 + 2 + 1,
        "movs r0, #0; movs r1, #7; udiv r0, r0, r1": 2 + 2,
        "movs r0, #3; movs r1, #7; udiv r0, r0, r1": 2 + 3,
        "mvn r0, #0; movs r1, #1; nop; udiv r0, r0, r1": 3 + 12,
        "vmla.f32 s0, s1, s2; vdiv.f32 s0, s1, s2": 3 + 14,
    },
}


class CountingBoard(DirectBoard):
    def take_profile(self):
        empty, timed = self.channel.take_calls()
        return Observation(counters={"model": timed.cycles - empty.cycles})


@pytest.mark.parametrize("slug", SEQUENCES)
def test_the_chip_times_each_sequence_as_the_rules_and_the_models_counter_do(slug, assemble):
    built = assemble(slug, {f"e{n}": code for n, code in enumerate(SEQUENCES[slug])})
    steps = [built.call(f"e{n}") for n in range(len(SEQUENCES[slug]))]
    with CountingBoard(board_types()[slug]) as board:
        seen = play(board, built.image, Plan(steps=steps).with_profile([(0, "")]))
    assert seen.fault is None
    assert dict(zip(SEQUENCES[slug], (step.cycles for step in seen.steps), strict=True)) == SEQUENCES[slug]
    assert [step.counters["model"] for step in seen.steps] == list(SEQUENCES[slug].values())


@pytest.mark.parametrize("slug", SEQUENCES)
def test_calls_are_timed_exactly_past_the_wrap_of_systick(slug, assemble):
    built, lengths = assemble(slug, {}), [0, 2**23, 2**24 - 8, 2**24 + 4]
    with DirectBoard(board_types()[slug]) as board:
        seen = built.play(board, [built.call("delay", n, limit=2**26) for n in lengths])
    assert [step.cycles - seen.steps[0].cycles for step in seen.steps] == lengths


UNALIGNED = "mov r0, sp; subs r0, #62;"
FAULTS = {
    "zero": {
        ".inst.w 0xeb000001": "a Thumb-2 instruction",
        ".inst.n 0xb100; nop; nop": "a Thumb-2 instruction",  # CBZ
        ".inst.n 0xbf08; nop": "a Thumb-2 instruction",  # IT
        f"{UNALIGNED} ldr r1, [r0]": "an unaligned",
        f"{UNALIGNED} adds r0, #1; strh r1, [r0]": "an unaligned",
        "ldr r0, =0x30000000; ldr r0, [r0]": "a read of 0x30000000, where there is no memory",
        "udf #0": "an undefined instruction",
    },
    "nucleo-l4r5": {
        "ldr r0, =0xe000ed88; str r2, [r0]; vmov s0, r0": "the FPU is not enabled",
        f"{UNALIGNED} ldm r0, {{r1, r2}}": "an unaligned read",
        f"{UNALIGNED} strd r2, r3, [r0]": "an unaligned write",
        f"{UNALIGNED} vldr s0, [r0]": "an unaligned read",
        "ldr r0, =0x30000000; cmp r0, r0; it eq; streq r0, [r0]": "on an access to 0x30000000",
        "ldr r0, =0x20000001; bx r0": "a jump to 0x20000000",
        "mov r0, lr; subs r0, #1; bx r0": "without the Thumb bit",
        "bkpt #1": "BKPT",
        "wfi": "went to sleep",
    },
}


@pytest.mark.parametrize("slug", FAULTS)
def test_what_the_silicon_refuses_is_reported_over_the_link_with_its_address(slug, assemble):
    built = assemble(slug, {f"e{n}": code for n, code in enumerate(FAULTS[slug])})
    with DirectBoard(board_types()[slug]) as board:
        for number, (code, words) in enumerate(FAULTS[slug].items()):
            fault = built.play(board, [built.call(f"e{number}")]).fault
            assert (fault.outcome, words in fault.reason) == ("crashed", True), (code, fault)
            assert fault.reason.startswith("the processor took a fault at 0x")
            assert "jump" in fault.reason or f"fault at {fault.place.address:#x}" in fault.reason


@pytest.mark.parametrize("slug", FAULTS)
def test_an_overflow_and_a_hang_have_their_outcomes(slug, assemble):
    built = assemble(slug, {"deep": "1: push {r0-r7}; b 1b", "hang": "1: b 1b"})
    with DirectBoard(board_types()[slug]) as board:
        outcomes = [
            built.play(board, [built.call(name, limit=10**5)]).fault.outcome for name in ("deep", "hang")
        ]
    assert outcomes == ["stack-overflow", "timed-out"]


@pytest.mark.parametrize(("slug", "output_register"), [("zero", 0x41004490), ("nucleo-l4r5", 0x48000414)])
def test_the_trigger_pin_is_high_during_a_timed_call_only(slug, output_register, assemble):
    built = assemble(
        slug, {"pins": f"ldr r0, ={output_register}; ldr r0, [r0]; ldr r1, =cb_status; strh r0, [r1]"}
    )
    with open_board(BoardConfig(type=slug, direct=True, trigger_pin="pb7")) as board:
        seen = built.play(board, [built.call("pins"), built.call("pins", mode="plain")])
    assert [step.status for step in seen.steps] == [1 << 7, 0]
    for pin in ("PB40", "PZ1", "13", "PB22" if slug == "zero" else "PG7"):
        with pytest.raises(ValueError, match="cannot be the trigger pin"):
            open_board(BoardConfig(type=slug, direct=True, trigger_pin=pin))
