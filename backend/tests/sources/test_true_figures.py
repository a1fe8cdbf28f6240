"""Code that hides from a timer or from paint still gets its true figures."""

import pytest

from cipherbed.bench.findings import Findings
from cipherbed.bench.inspection import inspect, script
from cipherbed.bench.matrix import expand
from cipherbed.bench.prepare import prepare
from cipherbed.bench.request import Selection
from cipherbed.bench.symmetric.planner import SymmetricPlanner
from scripts.validation.mutation_faults import files_of, wrapped


def planted(body):
    return wrapped(files_of("speck-64"), "encrypt", body)[1]


def encryption(report):
    assert report.outcome == "passed", report.reason
    return next(one for one in report.measurements if one.operation == "encrypt")


@pytest.mark.parametrize("board", ["uno", "micaz", "mega"])
@pytest.mark.parametrize("delay", [100, 131_000, 1_000_003])
def test_masked_interrupts_lose_no_cycle(run, board, delay):
    def timed(before, after):
        body = f'__asm__("{before}"); __builtin_avr_delay_cycles({delay}); $call __asm__("{after}");'
        return encryption(run(planted(body), board, "speck-64", operations=["encrypt"])[0]).cycles

    assert timed("cli", "sei") == timed("nop", "nop") > delay


def test_code_that_takes_the_timer_gets_no_figure(run):
    (report,) = run(planted("*(volatile uint8_t *)0x81 = 0; $call"), "uno", "speck-64")
    assert report.outcome == "wrong-output"
    assert "writes to the timer register at 0x81, so it cannot be timed" in report.reason


def test_stack_is_the_deepest_stack_pointer(run):
    def with_frame(size, boards):
        files = planted("$call deep();")
        body = f'char big[{size}]; big[{size - 1}] = 1; __asm__("" : : "r"(big) : "memory");'
        leaf = f"static __attribute__((noinline)) void deep(void) {{ {body} }}"
        return run(files | {"portable.c": f"{leaf}\n{files['portable.c']}"}, boards, "speck-64")

    for report in with_frame(700, "uno pxa255 host"):
        assert 500 < encryption(report).stack_bytes < 760, report.board
    (overflow,) = with_frame(3000, "uno")
    assert overflow.outcome == "stack-overflow"
    assert "deep (portable.c:1) takes the stack to 3,0" in overflow.reason


@pytest.mark.parametrize("board", ["uno", "pxa255", "host"])
def test_a_crash_has_its_function_line_and_address(run, board):
    files = planted("$call\n*out = *(volatile uint8_t *)0x2300;")
    (report,) = run(files, board, "speck-64")
    assert report.outcome == "crashed"
    assert f"cb_speck_64_encrypt (portable.c:{files['portable.c'].count(chr(10))})" in report.reason
    assert "0x2300" in report.reason


@pytest.mark.parametrize("board", ["uno", "pxa255"])
def test_so_has_a_crash_that_only_the_board_meets(run, board):
    """The known answer's plaintext starts with 0x2d, and no input of the inspector has that and its key."""
    files = planted("$call\nif (in[0] == 0x2d && in[1] == 0x43) *(volatile uint8_t *)0xf300 = 1;")
    (report,) = run(files, board, "speck-64", key_bits=[128])
    assert report.outcome == "crashed"
    assert report.reason.startswith("in encrypt of known answer")
    assert "0xf300" in report.reason
    assert "cb_speck_64_encrypt (portable.c:" in report.reason


def test_the_hosts_single_stepping_is_not_charged_to_the_code(monkeypatch):
    monkeypatch.setattr(script, "MAX_CYCLES", 10**8)  # A fifth of a second, for about a million steps.
    selection = Selection(algorithms=["chacha20"], boards=["host"], bytes=list(range(4_090, 4_097)))
    (spec,) = expand(selection)
    monkeypatch.setattr(SymmetricPlanner, "check_promises", lambda *_: Findings())
    monkeypatch.setattr(inspect, "_kept", lambda key, find: find())
    assert prepare(spec).expected.findings.failure is None
