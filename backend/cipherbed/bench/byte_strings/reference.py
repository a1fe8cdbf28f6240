"""The right outputs of operations on byte strings, from the host build of `portable`."""

from collections.abc import Callable, Sequence

from cipherbed.bench.byte_strings.calls import Call, Prototype, Values
from cipherbed.bench.host_build import HostBuild
from cipherbed.bench.script import PLAIN, Script


class Reference:
    """Each method raises `ReferenceFailed`."""

    def __init__(
        self, host: HostBuild, prototypes: Sequence[Prototype], call: Callable[[Prototype, Values], Call]
    ) -> None:
        self.host, self._prototypes, self._call = host, prototypes, call

    def complete(self, given: Sequence[Values]) -> list[Values]:
        """With the outputs of every operation that has its inputs. What is given stays."""
        done = [dict(values) for values in given]
        for prototype in self._prototypes:
            script, reads = Script(self.host.image), []
            for values in done:
                lacking = [name for name in prototype.outputs if name not in values]
                if lacking and values.keys() >= set(prototype.inputs):
                    call = self._call(prototype, values)
                    call.write(script, PLAIN)
                    reads += [(values, name, call.read(script, name)) for name in lacking]
            steps = self.host.play(script) if reads else []
            for values, name, place in reads:
                values[name] = steps[place].output or b""
        return [*done]
