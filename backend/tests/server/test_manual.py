"""The commands that the README and the manual show, page by page and in order, against a real API."""

import re
import shlex
import sys
from pathlib import Path

import pytest
from typer.main import get_command

from cipherbed.bench.matrix import expand
from cipherbed.cli import bench
from cipherbed.cli.main import application, main
from cipherbed.compare import fits_runs
from cipherbed.server.embedded.api import listen, serving
from cipherbed_agent.board_types import board_types
from cipherbed_agent.worker.periodic import every

ROOT = Path(__file__).parents[3]
# These need hardware, a terminal, clang, `./dev gmp`, a file of the reader's or many minutes,
# or have tests of their own.
ONLY_FLAGS = re.compile(
    r"^(agent|server|up|study \S)|--device|--password|clang|gmp|/frozen/ID|my-aes\.zip|their-|my\.rsp|^gate"
)
# Over 10^9 cycles: their choices are checked, and nothing is run.
ONLY_CHOICES = re.compile(r"^bench (rsa|dh|kcdsa|modular)")
# All that `fits` would measure takes minutes.
FITS_CANDIDATES = ("ascon-aead128", "x25519", "ed25519")


def commands(page):
    lines = re.findall(r"^(?: {4})?(cipherbed .*)$", page.read_text(), re.M)
    for line in (part for whole in lines for part in whole.split(" && ")):
        yield shlex.split(re.sub(r" \[[^]]*]| +\| .*", "", line), comments=True)[1:]


PAGES = [page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))) if any(commands(page))]


def unknown_words(words):
    command = get_command(application(words[0]))
    while hasattr(command, "commands"):
        name, *words = words
        command = command.commands[name]
    flags = {flag for parameter in command.params for flag in (*parameter.opts, *parameter.secondary_opts)}
    return [word for word in words if word.startswith("-") and word not in flags]


@pytest.fixture
def lab(service, monkeypatch):
    """A board of each type, working in the background."""
    units = [service.unit(slug, slug, "local", takes_uploads=True) for slug in board_types()]

    def work():
        service.build()
        service.draw()
        for unit in units:
            unit.work()

    with listen(0) as listener, serving(service.runtime, listener) as url, every(0.2, work):
        monkeypatch.setenv("CIPHERBED_URL", url)
        monkeypatch.setenv("CIPHERBED_TOKEN", service.admin.token)
        yield
    service.runtime.stopping.clear()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_commands_on_a_page_work(page, request, service, monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        fits_runs, "expand", lambda one: expand(one) if one.algorithms[0] in FITS_CANDIDATES else []
    )
    if any(words[0] in ("submit", "export") for words in commands(page)):
        request.getfixturevalue("lab")
    if any(words[0] == "export" for words in commands(page)):
        job = service.admin.submit(algorithms=["xtea", "rabbit"], boards=["uno"], bytes=[64])
        service.admin.ok("GET", f"/jobs/{job['id']}", wait=120)

    is_whole = page.name == "walkthroughs.md"
    for name, text in re.findall(r'(?ms)^```toml title="(.+?)"\n(.*?)^```', page.read_text()) * is_whole:
        (tmp_path / name).write_text(text)

    for words in commands(page):
        line = " ".join(words)
        assert unknown_words(words) == [], line
        if ONLY_FLAGS.search(line) and not is_whole:
            continue
        if line.startswith("lab test"):
            service.sql("UPDATE board SET self_test_seconds = 3600")
        with monkeypatch.context() as patch:
            if ONLY_CHOICES.search(line):
                patch.setattr(bench, "bench_all", lambda specs, desk_for: [])
            fewer = ["--samples", "1"] if words[0] in ("bench", "submit") else []
            patch.setattr(sys, "argv", ["cipherbed", *words, *fewer])
            with pytest.raises(SystemExit) as ending:
                main()
        assert not ending.value.code, (line, capsys.readouterr())


def test_every_link_between_pages_leads_somewhere():
    broken = []
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        for path, anchor in re.findall(r"]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
            target = page.parent / path if path else page
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M) if anchor and target.exists() else []
            anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
            if not target.exists() or (anchor and anchor not in anchors):
                broken.append((page.name, path, anchor))
    assert broken == []
