"""One call of an operation on byte strings, for a board or for the inspector."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate

from cipherbed.bench.expected import Check
from cipherbed.bench.inspection.invocation import Invocation, Output, Part, Secret, SecretName
from cipherbed.bench.script import CallMode, Script

Values = Mapping[str, bytes]
"""Keys, ciphertexts and so on, by their names in a kind's entries.c."""

MESSAGE = "message"
_SECRETS: dict[str, SecretName] = {"seed": "key", "secret_key": "key", "coins": "nonce"}


@dataclass(frozen=True)
class Prototype:
    operation: str
    fields: tuple[str, ...]
    """Its strings in the workspace, in order. Two outputs are not neighbours, so that an overrun shows."""
    outputs: tuple[str, ...]
    takes_message: bool = False

    @property
    def inputs(self) -> list[str]:
        return [name for name in self.fields if name not in self.outputs] + [MESSAGE] * self.takes_message


def size_of(name: str, sizes: Mapping[str, int]) -> int:
    return sizes["public_key" if name == "peer_key" else name]


def noun_of(name: str) -> str:
    return "shared secret" if name == "shared" else name.replace("_", " ")


def flipped(name: str, data: bytes, place: int) -> tuple[str, bytes]:
    """With words for it."""
    place %= len(data)
    changed = data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :]
    return f"a {noun_of(name)} with a change in byte {place}", changed


@dataclass(frozen=True)
class Call:
    prototype: Prototype
    sizes: Mapping[str, int]
    values: Values
    """All of its inputs, and the outputs that are known."""
    cycle_limit: int
    accepted: bool = True

    def write(self, script: Script, mode: CallMode) -> int:
        """An output is cleared first, so that an earlier call's cannot stand for it."""
        for name, part in self._parts.items():
            script.write(
                part.buffer,
                self.values[name] if name in self.prototype.inputs else bytes(part.size),
                part.offset,
            )
        return script.call(
            self.prototype.operation, *self._arguments, mode=mode, cycle_limit=self.cycle_limit
        )

    def read(self, script: Script, name: str) -> int:
        part = self._parts[name]
        return script.read(part.buffer, part.size, part.offset)

    def write_checked(self, script: Script, mode: CallMode, case: int | None = None) -> int:
        place = self.write(script, mode)
        subject = f"{script.occasion}, given to `{self.prototype.operation}`,"
        script.checks.append(Check(subject=subject, case=case, observations=[place], accepted=self.accepted))
        for name, expected in self._expected.items():
            subject, read = f"the {noun_of(name)} of {script.occasion}", self.read(script, name)
            script.checks.append(Check(subject=subject, case=case, observations=[read], output=expected))
        return place

    def invocation(self) -> Invocation:
        inputs = {name: self.values[name] for name in self.prototype.inputs}
        return Invocation(
            self.prototype.operation,
            self.cycle_limit,
            self._arguments,
            inputs,
            writes={name: self._parts[name].size for name in self.prototype.outputs},
            outputs=[
                Output(noun_of(name), name, 0, len(data), data) for name, data in self._expected.items()
            ],
            secrets=[
                Secret(_SECRETS[name], name, 0, len(inputs[name])) for name in inputs if name in _SECRETS
            ],
            accepted=self.accepted,
            parts=self._parts,
        )

    @property
    def _expected(self) -> Values:
        return {
            name: self.values[name]
            for name in self.prototype.outputs
            if self.accepted and name in self.values
        }

    @property
    def _arguments(self) -> tuple[int, ...]:
        return (len(self.values[MESSAGE]),) if self.prototype.takes_message else ()

    @property
    def _parts(self) -> dict[str, Part]:
        sizes = [size_of(name, self.sizes) for name in self.prototype.fields]
        rows = zip(self.prototype.fields, accumulate(sizes, initial=0), sizes, strict=False)
        parts = {name: Part("workspace", offset, size) for name, offset, size in rows}
        if self.prototype.takes_message:
            parts[MESSAGE] = Part("input", 0, len(self.values[MESSAGE]))
        return parts
