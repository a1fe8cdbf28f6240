"""One call of an operation on byte strings, for a board or for the inspector."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, takewhile

from cipherbed.bench.expected import Check
from cipherbed.bench.inspection.invocation import Invocation, Output, Part, Secret, SecretName
from cipherbed.bench.script import CallMode, Script

Values = Mapping[str, bytes]
"""Keys, ciphertexts and so on, by their names in a kind's entries.c."""

MESSAGE, SIGNATURE = "message", "signature"
_MIN_COPY_BYTES = 16
_WORD_BYTES = 4
"""A copy is counted in whole words, since the secret byte after it may be the same by chance."""
_SECRETS: dict[str, SecretName] = {"seed": "key", "secret_key": "key", "coins": "nonce"}
_LENGTH_BYTES = 8
RANDOM_BYTES = 64
"""Those that a plan chooses. runtime/randombytes.c has a byte before them, which counts what is used."""


@dataclass(frozen=True)
class Prototype:
    operation: str
    fields: tuple[str, ...]
    """Its strings in the workspace, in order. Two outputs are not neighbours, so that an overrun shows."""
    outputs: tuple[str, ...]
    takes_message: bool = False

    @property
    def holds_secret(self) -> bool:
        return "secret_key" in self.fields

    @property
    def inputs(self) -> list[str]:
        return [name for name in self.fields if name not in self.outputs] + [MESSAGE] * self.takes_message


def size_of(name: str, sizes: Mapping[str, int]) -> int:
    return sizes["public_key" if name == "peer_key" else name]


def noun_of(name: str) -> str:
    return {"shared": "shared secret", "output": "opened message"}.get(name, name.replace("_", " "))


def flipped(name: str, data: bytes, place: int) -> tuple[str, bytes]:
    """With words for it."""
    place %= len(data)
    changed = data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :]
    return f"a {noun_of(name)} with a change in byte {place}", changed


def _private_ranges(secret: bytes, public_key: bytes) -> list[tuple[int, int]]:
    """Many secret keys hold a copy of their public key, or of the seed that it begins with."""
    start = secret.find(public_key[:_MIN_COPY_BYTES]) if len(public_key) >= _MIN_COPY_BYTES else -1
    if start < 0:
        return [(0, len(secret))]
    alike = takewhile(lambda pair: pair[0] == pair[1], zip(secret[start:], public_key, strict=False))
    return [(0, start), (start + len(list(alike)) // _WORD_BYTES * _WORD_BYTES, len(secret))]


@dataclass(frozen=True)
class Call:
    prototype: Prototype
    sizes: Mapping[str, int]
    values: Values
    """All of its inputs, and the outputs that are known."""
    cycle_limit: int
    accepted: bool = True
    random_state: bytes | None = None
    """For a source's randombytes. If it is empty, that goes on from the last call."""

    def write(self, script: Script, mode: CallMode) -> int:
        """An output is cleared first, so that an earlier call's cannot stand for it."""
        script.collect_heap()
        cleared = {name: bytes(self._parts[name].size) for name in self._outputs}
        for name, data in (cleared | self._inputs).items():
            script.write(self._parts[name].buffer, data, self._parts[name].offset)
        return script.call(
            self.prototype.operation, *self._arguments, mode=mode, cycle_limit=self.cycle_limit
        )

    def read_all(self, script: Script) -> list[int]:
        """For `results`."""
        return [
            script.read(part.buffer, part.size, part.offset)
            for part in map(self._parts.__getitem__, self._outputs)
        ]

    def results(self, outputs: Sequence[bytes]) -> dict[str, bytes]:
        """The values that it gave."""
        return dict(zip(self._outputs, outputs, strict=True))

    def write_checked(self, script: Script, mode: CallMode, case: int | None = None) -> int:
        place = self.write(script, mode)
        subject = f"{script.occasion}, given to `{self.prototype.operation}`,"
        script.checks.append(Check(subject=subject, case=case, observations=[place], accepted=self.accepted))
        for name, expected in self._expected.items():
            part, subject = self._parts[name], f"the {noun_of(name)} of {script.occasion}"
            read = script.read(part.buffer, len(expected), part.offset)
            script.checks.append(Check(subject=subject, case=case, observations=[read], output=expected))
        return place

    def invocation(self, reads_all: bool = False) -> Invocation:
        """With `reads_all`, its outputs are those for `results`."""
        inputs, parts = self._inputs, self._parts
        written = [*self._outputs, *["random"] * (self.random_state is not None)]
        outputs = [Output(noun_of(name), name, 0, len(data), data) for name, data in self._expected.items()]
        secrets = [
            Secret(_SECRETS[name], name, start, end - start)
            for name, data in inputs.items()
            if name in _SECRETS
            for start, end in _private_ranges(data, self.values.get("public_key", b""))
            if start < end
        ]
        if self.random_state:
            secrets.append(Secret("key" if "seed" in inputs else "nonce", "random", 1, RANDOM_BYTES))
        return Invocation(
            self.prototype.operation,
            self.cycle_limit,
            self._arguments,
            inputs,
            writes={name: parts[name].size for name in written},
            outputs=[Output(name, name, 0, parts[name].size, None) for name in self._outputs]
            if reads_all
            else outputs,
            secrets=secrets if self.prototype.outputs else [],
            accepted=self.accepted,
            parts=parts,
        )

    @property
    def _inputs(self) -> dict[str, bytes]:
        """Code that calls randombytes has no room for a seed or coins."""
        inputs = {
            name: self.values[name] if self._parts[name].size else b"" for name in self.prototype.inputs
        }
        return inputs | ({"random": self.random_state} if self.random_state else {})

    @property
    def _outputs(self) -> Sequence[str]:
        return self.prototype.outputs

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
        return (
            parts | {"random": Part("random", 0, 1 + RANDOM_BYTES)}
            if self.random_state is not None
            else parts
        )


@dataclass(frozen=True)
class SignedMessageCall(Call):
    """`sign` or `verify`, where the signature and its message are one string."""

    is_opaque: bool = False
    """If so, that string is the value `signature`. Else it is that value with the message after it."""

    def results(self, outputs: Sequence[bytes]) -> dict[str, bytes]:
        length, message = int.from_bytes(outputs[1], "little"), self.values[MESSAGE]
        if not self.prototype.outputs:
            return {MESSAGE: outputs[0][:length]}
        return {
            SIGNATURE: outputs[0][:length] if self.is_opaque else outputs[0][:length].removesuffix(message)
        }

    @property
    def _signed(self) -> bytes:
        return self.values[SIGNATURE] + (b"" if self.is_opaque else self.values[MESSAGE])

    @property
    def _inputs(self) -> dict[str, bytes]:
        if self.prototype.outputs:
            return super()._inputs
        return {name: data for name, data in super()._inputs.items() if name != MESSAGE} | {
            SIGNATURE: self._signed
        }

    @property
    def _outputs(self) -> Sequence[str]:
        return SIGNATURE if self.prototype.outputs else "output", "length"

    @property
    def _expected(self) -> Values:
        if not self.accepted or SIGNATURE not in self.values:
            return {}
        data = self._signed if self.prototype.outputs else self.values[MESSAGE]
        return {"length": len(data).to_bytes(_LENGTH_BYTES, "little"), self._outputs[0]: data}

    @property
    def _arguments(self) -> tuple[int, ...]:
        return super()._arguments if self.prototype.outputs else (len(self._signed),)

    @property
    def _parts(self) -> dict[str, Part]:
        parts, size = super()._parts, self.sizes[SIGNATURE] + len(self.values[MESSAGE])
        parts |= {
            SIGNATURE: parts[SIGNATURE]._replace(size=size),
            "length": Part("length", 0, _LENGTH_BYTES),
        }
        if not self.prototype.outputs:
            parts[MESSAGE] = parts[MESSAGE]._replace(buffer="output")
            parts["output"] = Part("output", 0, size)
        return parts
