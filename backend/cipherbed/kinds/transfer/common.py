"""What the transfers share."""

from collections.abc import Collection

from cipherbed.bench.numeric.keygen import KeygenPlanner
from cipherbed.bench.request import Selection, Task
from cipherbed.errors import InputError

DEFAULT_BYTES = 10_240
MAX_RUN_BYTES = 4 << 20
"""Of files in one run. Each byte is in its plan or its report."""

_SAMPLES = 4


class TransferPlanner(KeygenPlanner):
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


def file_lengths(selection: Selection) -> list[int]:
    return sorted(set(selection.bytes or [DEFAULT_BYTES]))
