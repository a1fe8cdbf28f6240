"""scripts/validation/verify_all.py"""

import json

import pytest

from cipherbed.catalog.library import load_catalog
from scripts.validation.verify_all import main


def write_vectors(folder, slug, **changes):
    case = load_catalog().algorithms[slug].manifest.known_answers[0]
    fields = {name: getattr(case, name).hex() for name in ("key", "iv", "input", "output")}
    (folder / f"{slug}.json").write_text(json.dumps({"algorithm": slug, "cases": [fields | changes]}))


def test_every_option_runs_and_what_does_not_fit_is_no_failure(tmp_path, capsys):
    write_vectors(tmp_path, "rabbit")
    write_vectors(tmp_path, "hc-128")
    (tmp_path / "primes.json").write_text('{"algorithm": "primes", "kind": "parameters"}')
    assert main([str(tmp_path), "--board", "host", "--board", "micaz"]) == 0
    rows = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert ["rabbit", "2/2", "4/4"] in rows
    assert ["hc-128", "1/1", "0/1"] in rows


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"output": "00" * 64}, "wrong-output"),
        ({"iv": "00"}, "is skipped"),
        ({"key": "xy"}, "not a hex digit"),
    ],
)
def test_one_bad_file_fails_the_folder(changes, complaint, tmp_path, capsys):
    write_vectors(tmp_path, "hc-128")
    write_vectors(tmp_path, "rabbit", **changes)
    assert main([str(tmp_path), "--board", "host"]) == 1
    assert complaint in capsys.readouterr().out
