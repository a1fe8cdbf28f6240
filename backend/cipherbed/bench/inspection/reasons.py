"""The promises of an interface, and the reason that is given when code breaks one."""

from typing import Literal

from cipherbed import units
from cipherbed.bench.findings import Failure
from cipherbed.bench.inspection.script import MAX_CYCLES, Made
from cipherbed.bench.places import line_at, place_text
from cipherbed.bench.result import DOES_NOT_FIT
from cipherbed.sources.implementation import Implementation
from cipherbed.sources.limits import PREFIX
from cipherbed.sources.manifest import MANIFEST_FILE
from cipherbed.toolchain.records import ImageLayout
from cipherbed_agent.contract import Outcome

Promise = Literal[
    "lengths", "long-call", "long-stream", "iv-carry", "splits", "in-place", "alignment", "dirty-context",
    "reuse", "two-contexts", "writes", "const-inputs", "convention", "forgeries", "bad-input",
    "agreement", "interoperation",
]  # fmt: skip

TITLES: dict[Promise, str] = {
    "lengths": "every length",
    "long-call": "one long call",
    "long-stream": "a long stream",
    "iv-carry": "an IV just below a carry",
    "splits": "any split into calls",
    "in-place": "in place",
    "alignment": "any pointer alignment",
    "dirty-context": "any content in a context before setup",
    "reuse": "a second IV or message",
    "two-contexts": "two contexts in turn",
    "writes": "no write outside the output, context and stack",
    "const-inputs": "no write to a const input",
    "convention": "the calling convention",
    "forgeries": "forgeries are rejected",
    "bad-input": "bad input gets an error",
    "agreement": "both sides get the same secret",
    "interoperation": "it works with another implementation on the other side",
}
_LIMITS: dict[Promise, str] = {
    "splits": "split_at_blocks",
    "in-place": "no_overlap",
    "alignment": "aligned_pointers",
    "two-contexts": "one_context",
    "bad-input": "unchecked_input",
}

_NEAR_BYTES = 128
"""An address this close to a buffer is given from that buffer."""


def broken(promise: Promise, occasion: str, problem: str, outcome: Outcome = Outcome.WRONG_OUTPUT) -> Failure:
    return Failure(outcome=outcome, reason=f'broken promise "{TITLES[promise]}": for {occasion}, {problem}')


def with_advice(failure: Failure, implementation: Implementation) -> Failure:
    """For a source: which limit to declare, if the promise has one."""
    limit = next(
        (name for one, name in _LIMITS.items() if f'promise "{TITLES[one]}"' in failure.reason), None
    )
    if not limit or not (source := implementation.source):
        return failure
    place = (
        f"limits.{limit} in {MANIFEST_FILE}" if source.manifest else f"{PREFIX}{limit.upper()} in its header"
    )
    advice = f". If the code is not meant for this use, declare {place}"
    return failure.model_copy(update={"reason": failure.reason + advice})


def function_of(layout: ImageLayout, entry: str) -> str:
    return " and ".join(layout.callees.get(entry, ())) or entry


def place_of(layout: ImageLayout, entry: str, pc: int, own_pc: int) -> str:
    line, own = (line_at(layout.lines, address) for address in (pc, own_pc))
    if line and own and not line.file:
        return f"{place_text(own)}, by way of {line.function},"
    known = line or own
    return place_text(known) if known else function_of(layout, entry)


def stopped(layout: ImageLayout, made: Made, promise: Promise | None, occasion: str) -> Failure:
    """`promise` is the one that the call was meant to check."""
    stop, entry = made.stop, made.invocation.entry
    assert stop
    place = place_of(layout, entry, stop.pc, stop.own_pc)
    if (line := line_at(layout.lines, stop.pc)) and line.function == "cb_heap_is_full":
        return Failure(outcome=Outcome.DOES_NOT_FIT, reason=f"{DOES_NOT_FIT}its heap is full, for {occasion}")
    match stop.type:
        case "write":
            kind, where = _write_target(made, stop.address)
            # Any other stray write would have shown before there were two contexts.
            return broken(
                promise if promise == "two-contexts" else kind, occasion, f"{place} writes to {where}"
            )
        case "convention":
            return broken("convention", occasion, f"in {place.removesuffix(',')}: {stop.text}")
        case "timer":
            problem = f"{place} writes to the timer register at {stop.address:#x}, so it cannot be timed"
            return broken("writes", occasion, problem)
        case "overflow":
            reason = f"for {occasion}, {place} takes more than {stop.address:,} bytes of stack"
            return Failure(outcome=Outcome.STACK_OVERFLOW, reason=reason)
        case "budget":
            reason = (
                f"checking its promises takes more than {MAX_CYCLES:,} cycles, which "
                "is the limit. A job's max_cycles raises it"
            )
            return Failure(outcome=Outcome.TIMED_OUT, reason=reason)
    outcome = Outcome.CRASHED if stop.type == "crash" else Outcome.TIMED_OUT
    problem = f"{place} {'crashes' if stop.type == 'crash' else 'does not end'}: {stop.text}"
    if promise:
        return broken(promise, occasion, problem, outcome)
    return Failure(outcome=outcome, reason=f"for {occasion}, {problem}")


def _write_target(made: Made, address: int) -> tuple[Promise, str]:
    invocation = made.invocation
    writable = dict(invocation.writes)
    if "context" in made.buffers:
        writable["context"] = made.buffers["context"][1]
    for name, data in invocation.inputs.items():
        if name not in writable and 0 <= (offset := address - made.buffers[name][0]) < len(data):
            return "const-inputs", f"byte {offset} of its {units.words(name)}"
    offsets = {name: address - made.buffers[name][0] for name in writable}
    distances = {name: max(-offset, offset - writable[name] + 1) for name, offset in offsets.items()}
    if distances and distances[name := min(distances, key=distances.__getitem__)] <= _NEAR_BYTES:
        size = units.counted(writable[name], "byte")
        return "writes", f"offset {offsets[name]} of its {units.words(name)}, which has {size}"
    for name, (start, length) in made.buffers.items():
        if start <= address < start + length:
            return "writes", f"byte {address - start} of the caller's {name}"
    return "writes", f"the address {address:#x}"
