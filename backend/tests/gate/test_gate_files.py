import re
from pathlib import Path

import pytest

from cipherbed.errors import InputError
from cipherbed.gate.files import MAX_GATE_BYTES, parse_gate, parse_saved, saved_text

DOC = (Path(__file__).parents[3] / "docs" / "ci.md").read_text()
DOCUMENTED = re.findall(r"```toml\n(.*?)```", DOC, re.DOTALL)[0] + "# Café\n"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_files_read_the_same_however_they_were_saved(run, encoding, ending):
    def saved(text):
        return text.replace("\n", ending).encode(encoding)

    assert parse_gate("g", saved(DOCUMENTED)) == parse_gate("g", DOCUMENTED.encode())
    assert parse_saved("b", saved(saved_text([run()]))).runs == [run()]


@pytest.mark.parametrize(
    "text", ["2048", "2_048", "2048.0", '"2,048"', '"2K"', '"2 KB"', '"2 KiB"', '"2048 B"']
)
def test_a_size_may_be_written_as_in_a_datasheet(text):
    assert parse_gate("g", f"version = 1\n[budget]\nram = {text}".encode()).budget[0].ram == 2048


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[[budget]]\ncycle = 5", "Unknown key in budget #1: 'cycle'. Did you mean cycles?"),
        ("[[budgets]]\ncycles = 5", "Did you mean budget?"),
        ('[job]\nalgorithm = "aes"\nboards = "uno"', "Did you mean algorithms?"),
        ('[[budget]]\nboard = "uno"', "budget #1: a budget needs cycles"),
        ('[[budget]]\nboard = "unno"\nram = 1', "Did you mean uno?"),
        ("[[budget]]\nram = -1", "budget #1 ram: should be a whole number"),
        ("[[budget]]\nram = true", "should be a whole number"),
        ('[[budget]]\nram = "1.024"', "should be a whole number"),
        ("[[budget]]\nseconds = nan", "budget #1 seconds"),
        ("[allow]\ncycles = 0.05", 'allow #1 cycles: should be a percentage in quotes, such as "2.5%"'),
        (
            "[allow]\ncycles = 5%",
            "is not TOML: Expected newline or end of document after a statement (at line 3",
        ),
        ('[baseline]\njob = 3\nbranch = "main"', "give one of job, branch and file"),
        ("a = " + "[" * 5000, "is not TOML"),
        ("#" * MAX_GATE_BYTES, "larger than the limit"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_named(text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        parse_gate("g", f"version = 1\n{text}".encode())


@pytest.mark.parametrize(
    ("parse", "data", "message"),
    [
        (parse_gate, b"", "needs `version = 1`"),
        (parse_gate, b"version = 2\nnovelty = 1", "has version 2"),
        (parse_saved, b'{"version": 2, "runs": []}', "has version 2"),
        (parse_saved, b"[]", "has no `runs`"),
        (parse_saved, b'{"runs": [], "runs": [1]}', "is given twice"),
        (parse_saved, b"<<<<<<< HEAD", "is not JSON"),
    ],
)
def test_a_file_of_another_kind_or_version_is_refused(parse, data, message):
    with pytest.raises(InputError, match=message):
        parse("f", data)


def test_a_baseline_with_half_a_character_is_refused(run):
    for word in ("portable", "encrypt", "gcc 1"):
        with pytest.raises(InputError, match="valid string"):
            parse_saved("b", saved_text([run()]).replace(word, "\\ud800").encode())
