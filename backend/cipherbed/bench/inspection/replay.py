"""A benchmark's own calls, as trials to watch. It serves the kinds whose entries share a few buffers."""

from cipherbed.bench.inspection.invocation import Invocation, Secret, SecretName
from cipherbed.bench.script import CallMode, Script
from cipherbed_agent.contract import Image


class RecordingScript(Script):
    """Each call may write all of every buffer."""

    def __init__(self, image: Image) -> None:
        super().__init__(image)
        self.invocations: dict[int, Invocation] = {}
        """By their places among the observations."""
        self._inputs: dict[str, bytes] = {}
        self._secrets: list[Secret] = []

    def write(self, buffer: str, data: bytes, offset: int = 0) -> None:
        before = self._inputs.get(buffer, b"").ljust(offset, b"\0")
        self._inputs[buffer] = before[:offset] + data + before[offset + len(data) :]

    def mark_secret(self, name: SecretName, buffer: str, offset: int, length: int) -> None:
        self._secrets.append(Secret(name, buffer, offset, length))

    def call(self, entry: str, *arguments: int, mode: CallMode, cycle_limit: int) -> int:
        place = super().call(entry, *arguments, mode=mode, cycle_limit=cycle_limit)
        writes = {buffer.name: buffer.size for buffer in self.image.buffers}
        self.invocations[place] = Invocation(
            entry, cycle_limit, arguments, self._inputs, writes, secrets=self._secrets
        )
        self._inputs, self._secrets = {}, []
        return place
