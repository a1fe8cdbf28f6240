"""docs/library.md, done as it is written: its files, its commands, and what it says they print."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]


def section(title):
    return (ROOT / "docs" / "library.md").read_text().partition(f"\n## {title}\n")[2].partition("\n## ")[0]


@pytest.mark.parametrize("title", ["Exporting", "In an avr-gcc project", "In an Arduino sketch"])
def test_the_example_builds_from_the_library_alone_and_prints_its_answer(title, tmp_path, first_line):
    checkout, project = tmp_path / "only the library", tmp_path / "project"
    shutil.copytree(ROOT / "firmware" / "lib", checkout / "firmware" / "lib")
    project.mkdir()
    text = section(title)
    for name, content in re.findall(r'(?ms)^```\w+(?: title="(.+?)")?\n(.*?)^```', text):
        if name:
            (project / name).parent.mkdir(exist_ok=True)
            (project / name).write_text(content)
            continue
        done = subprocess.run(
            ["bash", "-euc", content],
            cwd=project,
            env=os.environ
            | {"CIPHERBED": str(checkout), "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"},
            capture_output=True,
            text=True,
            timeout=600,
            check=False,
        )
        assert done.returncode == 0, done.stdout + done.stderr
    answers = dict(re.findall(r"`(\S+\.hex)` prints `([^`]+)`", text))
    assert {image: first_line(project / image, "uno") for image in answers} == answers != {}
