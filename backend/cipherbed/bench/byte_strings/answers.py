"""The right outputs of a run's calls.

A source may have secret keys of its own form, and may use random bytes in its own way. So its outputs are
found by running it, and are right if they work with those of a peer: our implementation or, for a new
algorithm, its own host build. The side that is timed is always the source's, and the other side the peer's.
"""

from collections.abc import Callable, Sequence

from cipherbed.bench.byte_strings.calls import MESSAGE, Prototype, Values, noun_of
from cipherbed.bench.byte_strings.parties import Party, Reply
from cipherbed.bench.inspection.reasons import broken
from cipherbed.bench.judge import difference
from cipherbed.bench.planner import ReferenceFailed
from cipherbed_agent.contract import Outcome

Sides = Callable[[Prototype], Party]
"""Who does each operation."""


def complete(prototypes: Sequence[Prototype], sides: Sides, given: Sequence[Values]) -> list[Values]:
    """With the outputs of every operation that has its inputs. What is given stays."""
    done = [dict(values) for values in given]
    for prototype in prototypes:
        open_ones = [
            one for one in done if one.keys() >= set(prototype.inputs) and set(prototype.outputs) - one.keys()
        ]
        replies = sides(prototype).ask([(prototype, one) for one in open_ones]) if open_ones else []
        for values, reply in zip(open_ones, replies, strict=True):
            party = sides(prototype)
            if not reply.accepted and party.dialect.implementation.source:
                reason = f"`{prototype.operation}` of {party.name} gives an error for a random input"
                raise ReferenceFailed(reason, Outcome.WRONG_OUTPUT)
            values |= {name: data for name, data in reply.values.items() if name not in values}
            _require_sizes(party, reply)
    return [*done]


def require_agreement(prototype: Prototype, party: Party, other: Party, completed: Sequence[Values]) -> None:
    """`party` must accept what `other` has made, and come to the same result."""
    known = [values for values in completed if values.keys() >= set(prototype.inputs)]
    for values, reply in zip(known, party.ask([(prototype, values) for values in known]), strict=True):
        if problem := disagreement(values, reply):
            occasion = f"a message of {len(values[MESSAGE])} bytes" if MESSAGE in values else "a random input"
            what = f"`{prototype.operation}` of {party.name}, given the results of {other.name}, {problem}"
            raise ReferenceFailed(broken("interoperation", occasion, what).reason, Outcome.WRONG_OUTPUT)


def disagreement(expected: Values, reply: Reply) -> str | None:
    if not reply.accepted:
        return "gives an error"
    wrong = (name for name, data in reply.values.items() if expected.get(name, data) != data)
    name = next(wrong, None)
    return name and f"gives a {noun_of(name)} that {difference(reply.values[name], expected[name])}"


def _require_sizes(party: Party, reply: Reply) -> None:
    signature, size = (
        reply.values.get("signature"),
        party.dialect.implementation.string_sizes.get("signature"),
    )
    if signature is not None and not party.dialect.is_opaque and len(signature) != size:
        reason = (
            f"the signed message of {party.name} is not a signature of {size:,} bytes and then the message"
        )
        raise ReferenceFailed(reason, Outcome.WRONG_OUTPUT)
