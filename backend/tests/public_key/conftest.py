import pytest

from cipherbed.bench.local_boards import LocalBoards, Wiring
from cipherbed.bench.matrix import expand
from cipherbed.bench.prepare import prepare
from cipherbed.bench.request import Selection


@pytest.fixture(scope="session")
def observe():
    """One run on the host, unjudged: its expectations and its observations."""

    def run(algorithm, implementation="assembly", **choices):
        choices = {"implementations": [implementation], "key_bits": [512], "samples": 1} | choices
        (spec,) = expand(Selection(algorithms=[algorithm], boards=["host"], **choices))
        prepared = prepare(spec)
        assert prepared.plan, prepared.result
        with LocalBoards(["host"], Wiring()) as local_boards:
            return prepared.expected, local_boards.play(
                prepared.build.image, prepared.plan, lambda fraction: None
            )

    return run
