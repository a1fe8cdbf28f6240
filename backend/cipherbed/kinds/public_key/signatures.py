"""DSA and KCDSA, in the stored groups."""

import hashlib
from abc import abstractmethod
from collections.abc import Collection
from dataclasses import dataclass

from cipherbed.bench.numeric import parameters
from cipherbed.bench.numeric.calls import Calls, packed
from cipherbed.bench.numeric.costs import power_products
from cipherbed.bench.numeric.parameters import Group
from cipherbed.bench.numeric.planner import NumericPlanner, Places, Trial, joint_table_bytes, number
from cipherbed.bench.request import Selection, Task, Workload
from cipherbed.catalog.cases import Case, NumberCase
from cipherbed.catalog.names import fold
from cipherbed_agent.board_types import BoardType, board_types

MESSAGE_BYTES = 32

_HASH_BYTES = {"sha1": 20, "sha256": 32}
_Q_BYTES = range(16, 33)
_WITH_SECRET = 1
"""The argument of the entry `key-setup`, when x follows y."""


@dataclass(frozen=True)
class Signer:
    group: Group
    hash: str
    x: int
    y: int

    @property
    def q_bytes(self) -> int:
        return self.group.q.bit_length() // 8

    def digest(self, data: bytes) -> bytes:
        return hashlib.new(self.hash, data).digest()


class _Signatures(NumericPlanner):
    case_fields = ("p", "q", "g", "x", "y", "k", "hash", "input", "r", "s")

    @abstractmethod
    def public_key(self, group: Group, x: int) -> int: ...

    @abstractmethod
    def signature(self, signer: Signer, k: int, message: bytes) -> tuple[int, int]: ...

    @abstractmethod
    def out_of_range(self, q: int) -> list[tuple[int, int]]:
        """Signatures that need no exponentiation to be refused."""

    def linked_for(self, operations: Collection[str]) -> list[str]:
        return self.offered({"key-setup", *({"sign", "verify"} & {*operations} or {"verify"})})

    def entries(self) -> set[str]:
        return {*self.variant.operations, "group-setup"}

    def workloads(self, operation: str, operations: Collection[str], selection: Selection) -> list[Workload]:
        return self.sweep(selection, "q")

    def table_bytes(self) -> int:
        return max(super().table_bytes(), joint_table_bytes(self.size, self.variant.options.get("window")))

    def products(self, task: Task, board: BoardType) -> float:
        powers = {"key-setup": 0.06, "sign": 1, "verify": 1.4}[task.operation]
        return powers * power_products(int(task.workload["q"]))

    def host_task(self, task: Task, tasks: Collection[Task]) -> Task:
        if task.operation == "key-setup":
            return Task(operation=self.variant.operations[1], workload=task.workload)
        return task

    def write_bad_inputs(self, calls: Calls) -> None:
        signer = self._signer(160, x=3)
        group, size = signer.group, signer.q_bytes
        for name, p in (("a zero modulus", 0), ("an even modulus", group.p - 1)):
            calls.refuse(name, "group-setup", packed(self.size, p, group.g) + packed(size, group.q), size, 20)
        calls.script.occasion = "a stored group"
        self._set_up(calls, signer)
        if "sign" in self.variant.operations:
            for k in (0, group.q):
                calls.refuse("a nonce out of range", "sign", packed(size, k), 0)
        if "verify" in self.variant.operations:
            for signature in self.out_of_range(group.q):
                calls.refuse("a signature out of range", "verify", packed(size, *signature), 0)

    def write_trial(self, calls: Calls, trial: Trial) -> Places:
        operation, draw, q_bits = trial.task.operation, trial.draw, int(trial.task.workload["q"])
        q = parameters.group(self.bits, q_bits).q
        signer = self._signer(q_bits, draw.randrange(1, q))
        k, message = draw.randrange(1, 2**32 if trial.brief else q), draw.randbytes(MESSAGE_BYTES)
        signature = self.signature(signer, k, message)
        setup = self._set_up(calls, signer, signs=operation == "sign")
        if operation == "sign":
            return {"key-setup": setup, "sign": [self._sign(calls, signer, k, message, signature)]}
        if trial.painted and trial.number:
            calls.script.occasion += " with a changed message"
            place = self._verify(calls, signer, message[:-1], signature, accepted=False)
        else:
            place = self._verify(calls, signer, message, signature)
        return {"key-setup": setup, "verify": [place]}

    def unsupported_reason(self, case: Case) -> str | None:
        if unsupported_reason := super().unsupported_reason(case):
            return unsupported_reason
        assert isinstance(case, NumberCase)
        q_bits, digest_bytes = number(case.q).bit_length(), _HASH_BYTES.get(fold(case.hash or ""))
        if not digest_bytes:
            return f"its hash is {case.hash}; {self.algorithm.slug} has sha-1 and sha-256"
        if q_bits % 8 or q_bits // 8 not in _Q_BYTES or q_bits // 8 > digest_bytes:
            return f"its q has {q_bits} bits, not whole bytes from 128 to its hash's {8 * digest_bytes} bits"
        if any(number(part).bit_length() > q_bits for part in (case.x, case.k, case.r, case.s)):
            return "its x, k, r or s is longer than its q"
        room = min(board.message_bytes for board in board_types().values())
        return f"its input has {case.length:,} bytes; the limit is {room}" if case.length > room else None

    def write_case(self, calls: Calls, case: NumberCase) -> None:
        group = Group(number(case.p), number(case.q), number(case.g))
        signer = Signer(group, fold(case.hash or ""), number(case.x), number(case.y))
        message, signature = case.input or b"", (number(case.r), number(case.s))
        self._set_up(calls, signer)
        self._sign(calls, signer, number(case.k), message, signature)
        self._verify(calls, signer, message, signature)
        calls.script.occasion += " with a changed signature"
        self._verify(calls, signer, message, (signature[0], signature[1] ^ 1), accepted=False)

    def _signer(self, q_bits: int, x: int) -> Signer:
        group = parameters.group(self.bits, q_bits)
        return Signer(group, "sha1" if q_bits <= 160 else "sha256", x, self.public_key(group, x))

    def _set_up(self, calls: Calls, signer: Signer, signs: bool = False) -> list[int]:
        group, size = signer.group, signer.q_bytes
        domain = packed(self.size, group.p, group.g) + packed(size, group.q)
        return [
            calls.make("group-setup", domain, size, _HASH_BYTES[signer.hash]),
            calls.make(
                "key-setup",
                packed(self.size, signer.y) + packed(size, signer.x),
                _WITH_SECRET,
                secret=("key", slice(self.size, None)) if signs else None,
            ),
        ]

    def _sign(self, calls: Calls, signer: Signer, k: int, message: bytes, signature: tuple[int, int]) -> int:
        size = signer.q_bytes
        place = calls.make(
            "sign",
            packed(size, k) + message,
            len(message),
            products=power_products(8 * size),
            secret=("nonce", slice(size)),
        )
        calls.expect("signature", packed(size, *signature))
        return place

    def _verify(
        self, calls: Calls, signer: Signer, message: bytes, signature: tuple[int, int], accepted: bool = True
    ) -> int:
        data, products = packed(signer.q_bytes, *signature) + message, 2 * power_products(8 * signer.q_bytes)
        return calls.make("verify", data, len(message), products=products, accepted=accepted)


class Dsa(_Signatures):
    def public_key(self, group: Group, x: int) -> int:
        return pow(group.g, x, group.p)

    def signature(self, signer: Signer, k: int, message: bytes) -> tuple[int, int]:
        group = signer.group
        r = pow(group.g, k, group.p) % group.q
        z = number(signer.digest(message)[: signer.q_bytes])
        return r, pow(k, -1, group.q) * (z + r * signer.x) % group.q

    def out_of_range(self, q: int) -> list[tuple[int, int]]:
        return [(1, 0), (1, q), (0, 1), (q, 1)]


class Kcdsa(_Signatures):
    def public_key(self, group: Group, x: int) -> int:
        return pow(group.g, pow(x, -1, group.q), group.p)

    def signature(self, signer: Signer, k: int, message: bytes) -> tuple[int, int]:
        group = signer.group
        r = number(signer.digest(packed(self.size, pow(group.g, k, group.p)))[-signer.q_bytes :])
        h = number(signer.digest(packed(64, signer.y % 2**512) + message)[-signer.q_bytes :])
        return r, signer.x * (k - (r ^ h)) % group.q

    def out_of_range(self, q: int) -> list[tuple[int, int]]:
        return [(1, 0), (1, q)]
