"""What the figures of a run mean."""

import shutil
import statistics

import pytest

from cipherbed.bench.judge import judge
from cipherbed.bench.matrix import expand
from cipherbed.bench.planner import planner_for
from cipherbed.bench.prepare import Prepared, prepare
from cipherbed.bench.request import Selection
from cipherbed.bench.script import Script
from cipherbed.sources.implementation import resolve
from cipherbed.toolchain import build as building
from cipherbed.toolchain import link
from cipherbed_agent.board_types import board_types
from cipherbed_agent.contract import Observation, Observations
from cipherbed_agent.families.host import HostBoard
from cipherbed_agent.play import play

HOST = board_types()["host"]


def by_operation(run):
    assert run.outcome == "passed", run.reason
    return {(m.operation, m.workload.get("bytes")): m for m in run.measurements}


def test_a_run_states_its_figures_and_where_they_came_from(measure):
    (run,) = measure("AES-256", "uno", implementations=["portable"], samples=5)
    encrypt = by_operation(run)["encrypt", 16]
    assert (run.basis, run.check, run.key_bits, run.context_bytes) == ("simulated", "reference", 256, 240)
    assert run.ram_bytes == 240 + run.static_ram_bytes + max(m.stack_bytes for m in run.measurements)
    assert 512 < run.flash_bytes < run.build.footprint.image_flash_bytes
    assert (encrypt.samples, encrypt.cycles) == (5, statistics.median(encrypt.values))
    assert encrypt.seconds == encrypt.cycles / 16e6
    assert "avr-gcc" in run.build.compiler
    assert {"-Os", "-mmcu=atmega328p", "-DCB_AES_KEY_BITS=256"} <= set(run.build.flags)


def test_only_the_chosen_operations_are_linked(measure):
    (both,) = measure("aes-128", "uno", implementations=["portable"])
    (forward,) = measure("aes-128", "uno", implementations=["portable"], operations=["encrypt"])
    assert list(by_operation(forward)) == [("encrypt", 16)]
    assert forward.measurements[0].cycles == by_operation(both)["encrypt", 16].cycles
    assert forward.flash_bytes < both.flash_bytes - 256, "the inverse S-box and decryption are left out"


@pytest.mark.parametrize("board", ["uno", "micaz", "pxa255"])
def test_growing_the_harness_changes_no_figure(measure, board, tmp_path, monkeypatch):
    def figures():
        (run,) = measure("lea-128-cbc", board, implementations=["portable"], samples=2)
        costs = {key: (m.values, m.stack_bytes, m.counters) for key, m in by_operation(run).items()}
        return run.build.footprint, (run.flash_bytes, run.ram_bytes, costs)

    image, before = figures()
    grown = shutil.copytree(building.HARNESS, tmp_path / "harness")
    source = (grown / "harness.c").read_text()
    ballast = "static volatile uint8_t ballast[37] = {1};" + "ballast[ballast[0]] = 2;" * 21
    assert source.count("    cb_announce(guard_broken);") == 1
    (grown / "harness.c").write_text(
        source.replace("    cb_announce(guard_broken);", ballast + "cb_announce(guard_broken);")
    )
    for module in (building, link):
        monkeypatch.setattr(module, "HARNESS", grown)

    grown_image, after = figures()
    assert grown_image.image_flash_bytes > image.image_flash_bytes + 100
    assert grown_image.image_ram_bytes > image.image_ram_bytes
    assert after == before


def test_long_messages_go_in_chunks_whose_cycles_add_up(measure):
    (run,) = measure(
        "hight-cbc", "uno", implementations=["portable"], bytes=[0, 40, 100, 128, 1064], samples=2
    )
    found = by_operation(run)
    assert found["encrypt", 1064].cycles == 8 * found["encrypt", 128].cycles + found["encrypt", 40].cycles
    assert [found["decrypt", n].chunk_bytes for n in (128, 1064)] == [None, 128]
    assert found["encrypt", 100].note == "padded to 104 bytes, a whole number of blocks"
    assert 0 < found["encrypt", 0].cycles < 200
    setups = found["key-setup", None].cycles + found["iv-setup", None].cycles
    assert found["packet", 128].cycles == setups + found["encrypt", 128].cycles


def test_the_host_has_times_but_no_cycles(measure):
    (run,) = measure("hight-cbc", "host", implementations=["portable"], bytes=[65536])
    encrypt = by_operation(run)["encrypt", 65536]
    assert (run.basis, encrypt.cycles, encrypt.chunk_bytes, encrypt.spread.unit) == (
        "measured",
        None,
        None,
        "seconds",
    )
    assert encrypt.seconds > 0


def cbc_spec(board, **choices):
    selection = Selection(algorithms=["aes-128-cbc"], boards=[board], implementations=["portable"], **choices)
    return expand(selection)[0]


def test_a_plan_follows_from_its_seed_and_survives_json():
    first, again, other = (prepare(cbc_spec("uno", seed=seed)) for seed in (7, 7, 8))
    assert first.plan == again.plan != other.plan
    assert Prepared.model_validate_json(first.model_dump_json()) == first


@pytest.fixture(scope="module")
def played():
    prepared = prepare(cbc_spec("host", bytes=[16, 512], samples=2))
    with HostBoard(HOST) as host:
        return prepared.expected, play(host, prepared.build.image, prepared.plan)


def test_every_output_that_is_observed_is_checked(played):
    expected, observations = played
    assert judge(expected, observations).outcome == "passed"
    outputs = [n for n, step in enumerate(observations.steps) if step.status is None]
    assert len(outputs) >= 2 * 2 * 4
    for place in outputs:
        steps = list(observations.steps)
        step = steps[place]
        steps[place] = (
            Observation(checksum=step.checksum ^ 1)
            if step.output is None
            else Observation(output=step.output[:-1] + bytes([step.output[-1] ^ 1]))
        )
        assert judge(expected, Observations(steps=steps)).outcome == "wrong-output", expected.activities[
            place
        ]


def test_a_report_that_does_not_match_the_plan_is_the_labs_fault(played):
    expected, observations = played
    untimed = [step.model_copy(update={"seconds": None}) for step in observations.steps]
    for steps in (observations.steps[:-1], [*observations.steps, Observation()], untimed):
        assert judge(expected, Observations(steps=steps)).outcome == "lab-fault"


def test_the_harness_is_clean_under_the_sanitizers():
    spec = cbc_spec("host", bytes=[0, 48, 5008], samples=2)
    planner = planner_for(resolve(spec.variant), spec.variant)
    image = building.build(planner.implementation, spec.variant, HOST, planner.entries(), sanitize=True).image
    assert b"__asan_init" in image.data
    script = Script(image)
    plan, expected = script.finish(planner.write_benchmark(script, spec))
    with HostBoard(HOST) as host:
        observations = play(host, image, plan)
    assert (judge(expected, observations).outcome, observations.log) == ("passed", "")
