"""A Diffie-Hellman agreement, and then the file under RC4."""

from collections.abc import Collection

from cipherbed.bench.numeric import parameters
from cipherbed.bench.numeric.calls import ALL, Calls, packed
from cipherbed.bench.numeric.costs import power_products, product_cycles
from cipherbed.bench.numeric.planner import Places, Trial, full_length
from cipherbed.bench.request import Selection, Task, Workload
from cipherbed.kinds.transfer.common import TransferPlanner, file_lengths
from cipherbed_agent.board_types import BoardType

_RC4_KEY_BYTES = 16
_RC4_BYTE_CYCLES = 30


class DhTransfer(TransferPlanner):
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
        return (
            [{}] if operation == "exponentiate" else [{"bytes": length} for length in file_lengths(selection)]
        )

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
            calls.make(
                "agree",
                packed(self.size, peer, x),
                products=products,
                measured=agreeing,
                secret=("key", slice(self.size, None)),
            ),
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
            places.append(
                calls.make(
                    operation, part, len(part), secret=("plaintext", ALL) if operation == "encrypt" else None
                )
            )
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
