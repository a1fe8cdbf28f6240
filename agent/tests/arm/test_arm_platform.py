"""The ARM platform in the emulator and, where it should act alike, on qemu-arm's Linux."""

import shutil
import struct
import subprocess
import sys

import pytest

from cipherbed_agent.board_types import board_types
from cipherbed_agent.boards.process import ProcessBoard
from cipherbed_agent.contract import Call, Outcome, Plan, Read
from cipherbed_agent.families.xscale import emulator
from cipherbed_agent.play import play

STRINGS = """{
    for (unsigned to = 0; to < 12; to++)
        for (unsigned from = 0; from < 12; from++)
            for (unsigned length = 0; length < 14; length++) {
                for (unsigned i = 0; i < 96; i++)
                    data[i] = i % 32 + (i >= 32 ? 100 : 0);
                cb_status |= memmove(data + to, data + from, length) != data + to;
                cb_status |= memcpy(data + 32 + to, data + 64 + from, length) != data + 32 + to;
                cb_status |= (memcmp(data + 32 + to, data + 64 + from, length) != 0) << 1;
                int order = memcmp(data + 64 + to, data + 64 + from, length);
                cb_status |= ((order < 0) != (length && to < from)) << 1;
                cb_status |= ((order > 0) != (length && to > from)) << 1;
                cb_status |= memset(data + 64 + to, 0x1fe, length) != data + 64 + to;
                for (unsigned i = 0; i < 32; i++) {
                    bool inside = i >= to && i < to + length;
                    unsigned moved = inside ? i - to + from : i;
                    cb_status |= (data[i] != moved) << 2;
                    cb_status |= (data[32 + i] != moved + 100) << 3;
                    cb_status |= (data[64 + i] != (inside ? 0xfe : i + 100)) << 4;
                }
            }
    cb_status |= (strlen("") != 0 || strlen("seven..") != 7) << 5;
}"""
ARGUMENT = "ldr r0, =cb_current; ldr r0, [r0, #4]"
ENTRIES = {
    "count": "{ data[0]++; for (volatile int i = 0; i < 1000; i++) continue; }",
    "strings": STRINGS,
    "divide": "{ cb_status = (UINT64_C(70) << 32) / ((uint64_t)data[0] << 32); }",
    "touch": f"{ARGUMENT}; mov r1, #0x55; strb r1, [sp, -r0]",
    **{f"push_r{n}": f"push {{r{n}}}; add sp, sp, #4" for n in range(1, 13)},
    "recurse": "1: push {r4, lr}; bl 1b",
    "huge_frame": "sub sp, sp, #0x2000000; str r0, [sp]",
    "null_read": "mov r0, #0; ldr r0, [r0]",
    "null_call": "mov r0, #0; blx r0",
    "write_code": "str r0, [pc]",
    "run_data": "ldr pc, =data",
    "armv6": ".inst 0xe6bf0f30",  # REV
    "forever": "b .",
    "careless": "mov r4, #0; mov r11, #0; mov sp, #0",
    "unaligned_word": "ldr r0, [sp, #-7]",
    "unaligned_half": "strh r0, [sp, #-7]",
    "unaligned_many": "sub r0, sp, #18; ldm r0, {r1, r2}",
    "unaligned_ldrd": "ldrd r0, r1, [sp, #-12]",
    "unaligned_strd": "strd r0, r1, [sp, #-12]",
    "last_of_many_pairs": ".rept 40; ldrd r0, r1, [sp, #-8]; nop; nop; nop; .endr; strd r0, r1, [sp, #-20]",
    "aligned": "cmp r0, r0; ldrdne r0, r1, [sp, #-12]; ldr r0, [sp, #-12]; ldmdb sp, {r0-r2}",
    "thumb": "adr r0, 1f + 1; bx r0; 1: .short 0x4770, 0x4770",
    "accumulator": ".inst 0xec410000",  # MAR acc0, r0, r1
    "open_file": "mov r7, #5; svc #0x900005",
    "eabi_only": "mov r7, #20; svc #0",
    "restart_model": "svc #0xcb0001",
}


class QemuBoard(ProcessBoard):
    slowdown = 40.0

    def command(self, image):
        return ["qemu-arm", "-cpu", "arm926", image]


@pytest.fixture(scope="module")
def image(make_image):
    return make_image(ENTRIES)


@pytest.fixture
def qemu():
    if not shutil.which("qemu-arm"):
        pytest.skip("qemu-arm is not installed")
    with QemuBoard(board_types()["pxa255"]) as opened:
        yield opened


@pytest.fixture(params=["board", "qemu"])
def either(request):
    return request.getfixturevalue(request.param)


def call(name, *arguments, cycle_limit=10**8, **more):
    return Call(entry=list(ENTRIES).index(name), arguments=arguments, cycle_limit=cycle_limit, **more)


def run(board, image, *steps):
    return play(board, image, Plan(steps=steps))


def test_the_runtime_is_right_at_every_alignment(board, image):
    seen = run(board, image, call("count"), call("divide"), call("strings"))
    assert seen.fault is None
    assert [step.status for step in seen.steps] == [0, 70, 0]


def test_a_wall_clock_times_a_batch_that_acts_as_one_call(qemu, image):
    timed, read = run(qemu, image, call("count", mode="timed"), Read(buffer=0, length=1)).steps
    assert timed.cycles is None
    assert timed.seconds > 0
    assert read.output == b"\x01"


def test_stack_depths_are_exact(either, image):
    depths = [1, 4, 31, 32, 33, 1000, 70_001, 256 * 1024, 5]
    seen = run(either, image, *(call("touch", depth, mode="painted", paint=0xAA) for depth in depths))
    assert [step.stack_bytes for step in seen.steps] == depths


def test_no_register_arrives_holding_the_paint(either, image):
    seen = run(either, image, *(call(f"push_r{n}", mode="painted", paint=0xA5) for n in range(1, 13)))
    assert [step.stack_bytes for step in seen.steps] == [4] * 12


@pytest.mark.parametrize(
    ("step", "outcome", "detail"),
    [
        (call("recurse"), Outcome.STACK_OVERFLOW, "guard"),
        (call("touch", 256 * 1024 + 1), Outcome.STACK_OVERFLOW, "guard"),
        (call("null_read"), Outcome.CRASHED, "a read of 0x0, where there is no memory"),
        (call("null_call"), Outcome.CRASHED, "a jump to 0x0"),
        (call("write_code"), Outcome.CRASHED, "read-only"),
        (call("armv6"), Outcome.CRASHED, "undefined on ARMv5TE"),
        (call("divide"), Outcome.CRASHED, "a division by zero"),
    ],
    ids=lambda value: list(ENTRIES)[value.entry] if isinstance(value, Call) else "",
)
def test_faults_have_one_outcome_with_or_without_the_emulator(either, image, step, outcome, detail):
    fault = run(either, image, step).fault
    assert fault.outcome == outcome
    assert isinstance(either, QemuBoard) or detail in fault.reason
    assert run(either, image, call("count")).fault is None


@pytest.mark.parametrize(
    ("name", "detail"),
    [
        ("unaligned_word", "unaligned read of 4 bytes"),
        ("unaligned_half", "unaligned write of 2 bytes"),
        ("unaligned_many", "unaligned read of 4 bytes"),
        ("unaligned_ldrd", "unaligned read of 8 bytes"),
        ("unaligned_strd", "unaligned write of 8 bytes"),
        ("last_of_many_pairs", "unaligned write of 8 bytes"),
        ("thumb", "Thumb"),
        ("accumulator", "CP0"),
        ("run_data", "where there is no instruction"),
        ("open_file", "system call 5"),
        ("eabi_only", "both OABI and EABI"),
        ("restart_model", "out of turn"),
    ],
)
def test_the_emulator_refuses(board, image, name, detail):
    fault = run(board, image, call(name, mode="timed")).fault
    assert fault.outcome == Outcome.CRASHED
    assert detail in fault.reason


def test_a_frame_that_steps_over_the_guard_is_an_overflow(board, image):
    assert run(board, image, call("huge_frame")).fault.outcome == Outcome.STACK_OVERFLOW


def test_aligned_accesses_and_lost_registers_do_no_harm(board, image):
    assert run(board, image, call("aligned"), call("careless", mode="timed"), call("count")).fault is None


def test_an_endless_loop_times_out(board, image):
    assert run(board, image, call("forever", cycle_limit=1000)).fault.outcome == Outcome.TIMED_OUT


def start(data, tmp_path):
    (tmp_path / "image").write_bytes(data)
    return [emulator(), tmp_path / "image"]


def test_the_program_ends_with_its_input(image, tmp_path):
    done = subprocess.run(start(image.data, tmp_path), input=b"", capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, b"")
    assert done.stdout.startswith(b"\xc6")


def test_the_emulator_does_not_outlive_its_parent(make_image, tmp_path):
    spinning = make_image({"entry": "b ."})
    symbols = subprocess.check_output(["arm-linux-gnueabi-nm", start(spinning.data, tmp_path)[1]], text=True)
    entry = next(int(line[:8], 16) for line in symbols.splitlines() if line.endswith(" entry"))
    command = start(patched(spinning.data, 24, entry), tmp_path)
    parent = "import subprocess, sys; subprocess.Popen(sys.argv[1:], stdout=subprocess.PIPE)"
    # The emulator shares this standard error, which therefore closes only when it has gone too.
    done = subprocess.run([sys.executable, "-c", parent, *command], capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, b"")


def patched(data, offset, word):
    return data[:offset] + struct.pack("<I", word) + data[offset + 4 :]


def in_code_segment(data, offset, word):
    headers = range(52, 52 + 32 * data[44], 32)
    return patched(data, next(at for at in headers if data[at : at + 4] == b"\1\0\0\0") + offset, word)


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lambda data: b"", "cut short"),
        (lambda data: data[:2000], "cut short"),
        (lambda data: b"#!/bin/sh\n" * 20, "not a little-endian ARM executable"),
        (lambda data: patched(data, 24, 0x10001), "Thumb"),
        (lambda data: in_code_segment(data, 20, 2**30), "more than 64 MB"),
        (lambda data: in_code_segment(data, 8, 2**32 - 4096), "out of bounds"),
        (lambda data: in_code_segment(data, 16, 2**31), "out of bounds"),
        (lambda data: in_code_segment(data, 24, 7), "not writable"),
    ],
)
def test_the_loader_refuses_a_damaged_image(image, tmp_path, damage, complaint):
    done = subprocess.run(
        start(damage(image.data), tmp_path), input="", capture_output=True, text=True, timeout=60
    )
    assert done.returncode == 1
    assert done.stderr.startswith("fault: ")
    assert complaint in done.stderr
