"""Jung and Choe's two file transfers. The board plays one end, and the plan the other."""

import hashlib
import math
from collections.abc import Collection

from cipherbed.bench.kinds.public_key import parameters
from cipherbed.bench.kinds.public_key.calls import Calls, packed
from cipherbed.bench.kinds.public_key.costs import power_products, product_cycles
from cipherbed.bench.kinds.public_key.keygen import GeneratingKind
from cipherbed.bench.kinds.public_key.numeric import Places, Trial, full_length, number
from cipherbed.bench.kinds.public_key.parameters import RsaKey
from cipherbed.bench.kinds.public_key.rsa import permutation_products, set_up, stored_key
from cipherbed.bench.request import SCALED, Selection, Task, Workload
from cipherbed.errors import InputError
from cipherbed_agent.board_types import BoardType

DEFAULT_BYTES = 10_240
MAX_RUN_BYTES = 4 << 20
"""Of files in one run. Each byte is in its plan or its report."""

_SAMPLES = 4
_DIGEST_BYTES = 20
_RC4_KEY_BYTES = 16
_RC4_BYTE_CYCLES = 30


class _Transfer(GeneratingKind):
    def default_samples(self, tasks: Collection[Task]) -> int:
        return _SAMPLES

    def tasks(self, operations: Collection[str], selection: Selection) -> list[Task]:
        tasks = super().tasks(operations, selection)
        each_sample = sum(task.length for task in tasks if not task.scaled)
        total = (selection.samples or _SAMPLES) * each_sample
        if total > MAX_RUN_BYTES:
            raise InputError(
                f"A run of {self.algorithm.slug} sends at most {MAX_RUN_BYTES:,} bytes, not {total:,}. "
                "Ask for fewer samples or lengths."
            )
        return tasks


def _lengths(selection: Selection) -> list[int]:
    return sorted(set(selection.bytes or [DEFAULT_BYTES]))


class RsaTransfer(_Transfer):
    key_kind = "rsa"

    def linked_for(self, operations: Collection[str]) -> list[str]:
        return self.offered(operations)

    def entries(self) -> set[str]:
        needs = {
            "keygen": self.keygen_entries(),
            "encrypt": {"public-setup", "start", "encrypt"},
            "decrypt": {f"{self._form('decrypt')}-setup", "start", "decrypt", "finish"},
        }
        return {entry for operation in self.variant.operations for entry in needs[operation]}

    def workloads(self, operation: str, operations: Collection[str], selection: Selection) -> list[Workload]:
        if operation == "keygen":
            return self.keygen_workloads(selection)
        return [
            {"bytes": length, **block, **({SCALED: "blocks"} if selection.quick else {})}
            for block in self.sweep(selection, "block")
            if self._block_bytes(block) < self.size
            for length in _lengths(selection)
        ]

    def products(self, task: Task, board: BoardType) -> float:
        if task.operation == "keygen":
            return self.keygen_products(task)
        return self._timed_blocks(task, board) * permutation_products(self._form(task.operation), self.bits)

    def scaling(self, task: Task, board: BoardType) -> tuple[float, str]:
        if task.operation == "keygen":
            return super().scaling(task, board)
        timed, blocks = self._timed_blocks(task, board), self._blocks(task.workload)
        return blocks / timed, f"{timed} of {blocks:,} blocks timed"

    def write_bad_inputs(self, calls: Calls) -> None:
        if "decrypt" not in self.variant.operations:
            return
        key, file = parameters.rsa_keys(self.bits)[0].swapped(), bytes(range(40))
        calls.script.occasion = "a file with a changed block"
        set_up(calls, self._form("decrypt"), key)
        sent = _cut(file, 40)
        self._receive(calls, key, len(file), 40, [b"\1" + file[1:], *sent[1:]], intact=False)
        calls.make("start", b"", len(file), 40)
        calls.refuse("a block out of range", "decrypt", packed(self.size, key.n))

    def write_trial(self, calls: Calls, trial: Trial) -> Places:
        task = trial.task
        if task.operation == "keygen":
            return self.write_keygen(calls, trial)
        block_bytes, length = self._block_bytes(task.workload), task.length
        max_blocks = 1 if trial.painted else self._timed_blocks(task, trial.board)
        file = trial.draw.randbytes(min(length, max_blocks * block_bytes - _DIGEST_BYTES))
        key = stored_key(self.bits, trial)
        if task.operation == "decrypt" and trial.brief:
            key = key.swapped()
        set_up(calls, self._form(task.operation), key, measured=False)
        if task.operation == "encrypt":
            return {"encrypt": self._send(calls, key, file, block_bytes)}
        return {"decrypt": self._receive(calls, key, len(file), block_bytes, _cut(file, block_bytes))}

    def _send(self, calls: Calls, key: RsaKey, file: bytes, block_bytes: int) -> list[int]:
        blocks = _cut(file, block_bytes)
        places, reads = [calls.make("start", b"", len(file), block_bytes)], []
        for start in range(0, len(blocks) * block_bytes, block_bytes):
            places.append(calls.make("encrypt", file[start : start + block_bytes]))
            reads.append(calls.read(self.size))
        calls.expect_joined("ciphertext", reads, b"".join(self._sealed(key, block) for block in blocks))
        return places

    def _receive(
        self,
        calls: Calls,
        key: RsaKey,
        length: int,
        block_bytes: int,
        blocks: list[bytes],
        intact: bool = True,
    ) -> list[int]:
        places, reads = [calls.make("start", b"", length, block_bytes)], []
        products = permutation_products(self._form("decrypt"), self.bits)
        for place, block in enumerate(blocks):
            places.append(calls.make("decrypt", self._sealed(key, block), products=products))
            if (share := min(block_bytes, length - place * block_bytes)) > 0:
                reads.append(calls.read(share, within=self.size))
        calls.expect_joined("recovered file", reads, b"".join(blocks)[:length])
        return [*places, calls.make("finish", accepted=intact)]

    def _sealed(self, key: RsaKey, block: bytes) -> bytes:
        return packed(self.size, pow(number(block), key.e, key.n))

    def _form(self, operation: str) -> str:
        if operation == "encrypt":
            return "public"
        return "crt" if self.variant.options.get("crt") == "on" else "private"

    def _block_bytes(self, workload: Workload) -> int:
        return self.size - 1 if workload["block"] == "modulus" else int(workload["block"])

    def _blocks(self, workload: Workload) -> int:
        return math.ceil((int(workload["bytes"]) + _DIGEST_BYTES) / self._block_bytes(workload))

    def _timed_blocks(self, task: Task, board: BoardType) -> int:
        blocks = self._blocks(task.workload)
        return min(blocks, 1 if board.architecture == "avr" else 3) if task.scaled else blocks


def _cut(file: bytes, block_bytes: int) -> list[bytes]:
    stream = file + hashlib.sha1(file).digest()
    return [stream[start : start + block_bytes] for start in range(0, len(stream), block_bytes)]


class DhTransfer(_Transfer):
    key_kind = "dh"

    def linked_for(self, operations: Collection[str]) -> list[str]:
        """An agreement shows only in what its key encrypts."""
        ciphers = {"encrypt", "decrypt"} & {*operations} or {"encrypt"}
        return self.offered(
            {*operations, *({"exponentiate", *ciphers} if {*operations} - {"keygen"} else ())}
        )

    def entries(self) -> set[str]:
        needs = {"keygen": self.keygen_entries(), "exponentiate": {"key-setup", "agree", "start"}}
        return {entry for operation in self.variant.operations for entry in needs.get(operation, {operation})}

    def workloads(self, operation: str, operations: Collection[str], selection: Selection) -> list[Workload]:
        if operation == "keygen":
            return self.keygen_workloads(selection)
        return [{}] if operation == "exponentiate" else [{"bytes": length} for length in _lengths(selection)]

    def products(self, task: Task, board: BoardType) -> float:
        if task.operation == "keygen":
            return self.keygen_products(task)
        if task.operation == "exponentiate":
            return power_products(self.bits)
        return 30 + task.length * _RC4_BYTE_CYCLES / product_cycles(self.variant, board)

    def write_bad_inputs(self, calls: Calls) -> None:
        if "exponentiate" in self.variant.operations:
            group = parameters.oakley_group(self.bits)
            calls.script.occasion = "the stored group"
            calls.make("key-setup", packed(self.size, group.p, group.g))
            calls.refuse("a peer's value out of range", "agree", packed(self.size, group.p - 1, 3))

    def write_trial(self, calls: Calls, trial: Trial) -> Places:
        operation, draw = trial.task.operation, trial.draw
        if operation == "keygen":
            return self.write_keygen(calls, trial)
        group, agreeing = parameters.oakley_group(self.bits), operation == "exponentiate"
        # RC4's time does not depend on how its key came about.
        x = full_length(draw, self.bits - 1 if agreeing and not trial.brief else 16)
        peer, products = draw.randrange(2, group.p - 1), power_products(self.bits)
        agreement = [
            calls.make("key-setup", packed(self.size, group.p, group.g), measured=agreeing),
            calls.make("agree", packed(self.size, peer, x), products=products, measured=agreeing),
        ]
        key = packed(self.size, pow(peer, x, group.p))[-_RC4_KEY_BYTES:]
        if agreeing:
            self._cipher(calls, self.variant.operations[-1], key, draw.randbytes(16))
            return {operation: agreement}
        length = trial.task.length
        file = draw.randbytes(min(length, 256) if trial.painted else length)
        return {operation: self._cipher(calls, operation, key, file)}

    def _cipher(self, calls: Calls, operation: str, key: bytes, file: bytes) -> list[int]:
        ciphertext = _rc4(key, file)
        data, result = (file, ciphertext) if operation == "encrypt" else (ciphertext, file)
        places, reads, chunk = [calls.make("start")], [], calls.script.size_of("io") // 2
        for start in range(0, len(data), chunk):
            part = data[start : start + chunk]
            places.append(calls.make(operation, part, len(part)))
            reads.append(calls.read(len(part)))
        calls.expect_joined("ciphertext" if operation == "encrypt" else "recovered file", reads, result)
        return places


def _rc4(key: bytes, data: bytes) -> bytes:
    s, j = list(range(256)), 0
    for i in range(256):
        j = (j + s[i] + key[i % len(key)]) & 255
        s[i], s[j] = s[j], s[i]
    output, j = bytearray(data), 0
    for place in range(len(data)):
        i = (place + 1) & 255
        j = (j + s[i]) & 255
        s[i], s[j] = s[j], s[i]
        output[place] ^= s[(s[i] + s[j]) & 255]
    return bytes(output)
