"""A file and its SHA-1 digest, cut into blocks that are each encrypted with RSA."""

import hashlib
import math
from collections.abc import Collection

from cipherbed.bench.numeric import parameters
from cipherbed.bench.numeric.calls import ALL, Calls, packed
from cipherbed.bench.numeric.parameters import RsaKey
from cipherbed.bench.numeric.planner import Places, Trial, number
from cipherbed.bench.request import SCALED, Selection, Task, Workload
from cipherbed.kinds.public_key.rsa import permutation_products, set_up, stored_key
from cipherbed.kinds.transfer.common import TransferPlanner, file_lengths
from cipherbed_agent.board_types import BoardType

_DIGEST_BYTES = 20


class RsaTransfer(TransferPlanner):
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
            for length in file_lengths(selection)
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
            places.append(calls.make("encrypt", file[start : start + block_bytes], secret=("plaintext", ALL)))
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
        return min(blocks, board.family.costs.quick_blocks) if task.scaled else blocks


def _cut(file: bytes, block_bytes: int) -> list[bytes]:
    stream = file + hashlib.sha1(file).digest()
    return [stream[start : start + block_bytes] for start in range(0, len(stream), block_bytes)]
