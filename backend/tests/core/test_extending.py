"""A kind is one folder, and a family two. Here they are added to a copy of the code that is not changed."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from cipherbed.catalog.kind import kinds
from cipherbed.catalog.library import load_catalog
from cipherbed_agent.board_types import board_types
from cipherbed_agent.boards.driver import FamilyDriver, driver_of
from cipherbed_agent.family import families
from scripts.checks.check_names import ROOT, findings

EXTENSIONS = Path(__file__).with_name("extensions")
AES_OF_ZEROS = "66e94bd4ef8a2c3b884cfa59ca342b2e"


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    """Runs a command in the copy, and gives its JSON."""
    root = tmp_path_factory.mktemp("extended")
    for folder in ("backend/cipherbed", "agent/cipherbed_agent", "firmware"):
        shutil.copytree(ROOT / folder, root / folder)
    shutil.copytree(EXTENSIONS, root, dirs_exist_ok=True)

    family = shutil.copytree(ROOT / "firmware/families/xscale", root / "firmware/families/other")
    manifest = (family / "family.toml").read_text().replace('architecture = "arm"', 'architecture = "other"')
    (family / "family.toml").write_text(manifest.replace('optimisation = "2"', 'optimisation = "s"'))
    (family / "boards/pxa255.toml").unlink()
    (family / "boards/second.toml").write_text(
        'name = "Second"\ncpu = "xscale"\nclock_hz = 1_000_000\nmessage_bytes = 256\n'
    )
    driver = root / "agent/cipherbed_agent/families/other"
    driver.mkdir()
    (driver / "__init__.py").write_text("from cipherbed_agent.families.xscale import DRIVER\n")

    def run(*arguments):
        done = subprocess.run(
            [sys.executable, "-m", "cipherbed", *map(str, arguments), "--json"],
            env=os.environ | {"PYTHONPATH": f"{root / 'backend'}{os.pathsep}{root / 'agent'}"},
            cwd=root,
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.stdout, done.stderr
        return json.loads(done.stdout)

    return run


def saved_vectors(folder, algorithm, *cases):
    path = folder / "vectors.json"
    path.write_text(json.dumps({"algorithm": algorithm, "cases": cases}))
    return path


def test_a_kind_on_long_byte_strings_is_one_folder(extended, tmp_path):
    assert "Toy KEMs" in [kind["title"] for kind in extended("list")["kinds"]]
    runs = {run["board"]: run for run in extended("bench", "masking", "--board", "uno,mega,pxa255")["runs"]}
    assert [run["outcome"] for run in runs.values()] == ["does-not-fit", "passed", "passed"]
    assert runs["mega"]["measurements"][0]["cycles"] > 2 * 2500

    right = {"public_key": "00" * 2500, "ciphertext": bytes(n % 256 for n in range(2500)).hex()}
    file = saved_vectors(tmp_path, "masking", right, right | {"ciphertext": "00" * 2500})
    (verdict,) = extended("verify", file, "--board", "mega")["runs"]
    assert (verdict["passed"], verdict["failed"]) == ([1], [2])


def test_an_aead_template_can_have_its_lengths_first(extended, tmp_path):
    case = {"key": "00" * 16, "iv": "0302" + "00" * 14, "aad": "aabbcc", "input": "0001"}
    case |= {"output": "6667", "tag": AES_OF_ZEROS[:-2] + "2c"}  # The last byte also sums the data.
    file = saved_vectors(tmp_path, "aes-counted", case, case | {"aad": "aabb"})
    (verdict,) = extended("verify", file, "--board", "uno", "--impl", "avr-fast")["runs"]
    assert (verdict["passed"], verdict["failed"]) == ([1], [2])
    (run,) = extended("bench", "lea-128-counted", "--board", "uno", "--impl", "portable", "--bytes", 300)[
        "runs"
    ]
    assert (run["outcome"], run["security"]["authenticated"]) == ("passed", True)


def test_a_family_is_one_folder_in_the_firmware_and_one_in_the_agent(extended):
    runs = extended("bench", "aes-128", "rsa-512", "--board", "second", "--impl", "portable", "--samples", 1)[
        "runs"
    ]
    assert [(run["outcome"], run["basis"], run["optimisation"]) for run in runs] == [
        ("passed", "modelled", "s")
    ] * 2


@pytest.mark.parametrize("family", families().values(), ids=families())
def test_every_family_is_whole(family):
    compiler = family.compiler
    assert isinstance(driver_of(family), FamilyDriver)
    assert any(board.family is family for board in board_types().values())
    for pattern in (*compiler.platform, *compiler.runtime, *compiler.includes, family.self_test.source):
        assert family.paths([pattern]), pattern


@pytest.mark.parametrize("kind", kinds().values(), ids=kinds())
def test_every_kind_is_whole_and_runs(kind, measure):
    operations = {name for scheme in kind.schemes.values() for name in scheme.operations}
    assert {name for names in kind.purposes.values() for name in names} <= operations
    assert kind.whole_message in (None, *operations)
    for name in kind.schemes:
        algorithm = next(a for a in load_catalog().featured if (a.kind, a.manifest.scheme) == (kind, name))
        choices = {
            "implementations": ["portable"],
            "key_bits": algorithm.manifest.key_bits[:1],
            "quick": True,
        }
        assert {run.outcome for run in measure(algorithm.slug, "host", samples=1, **choices)} == {"passed"}


@pytest.mark.parametrize(
    ("path", "code", "name"),
    [
        ("backend/cipherbed/gate/a.py", 'exact = board.architecture == "avr"', "avr"),
        ("backend/cipherbed/gate/a.py", 'long = k not in ("stream", name)', "stream"),
        ("agent/cipherbed_agent/a.py", 'HZ = {"arm": 1, "host": 2}', "arm"),
        ("agent/cipherbed_agent/families/avr/a.py", 'match x:\n case "xscale": pass', "xscale"),
        ("backend/cipherbed/kinds/mac/a.py", 'x = "hash" != kind', "hash"),
        ("frontend/src/a.tsx", 'const x = algorithm.kind !== "public-key";', "public-key"),
        ("backend/cipherbed/kinds/hash/a.py", 'x = "hash" != kind', None),
        ("backend/cipherbed/gate/a.py", 'x = "block" in kind.sizes', None),
    ],
)
def test_the_check_of_names_finds_those_that_are_out_of_place(path, code, name, tmp_path):
    (tmp_path / path).parent.mkdir(parents=True)
    (tmp_path / path).write_text(code)
    found = findings(tmp_path)
    assert (f"`{name}` is tested" in found[0]) if name else not found
