"""An artifact's README, for its evaluator."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from cipherbed import units
from cipherbed.catalog.basis import basis_meaning
from cipherbed.export.tables import escape_markdown
from cipherbed.studies.artifact.format import INDEX_FILE, RESULTS_FILE, STUDY_FILE, Index
from cipherbed.studies.results import StudyRun
from cipherbed.studies.study import Study

_REPEATING = """\
## Repeat it

Install Cipherbed, and the tools that `cipherbed doctor` names. Then run this in the artifact's folder:

    cipherbed study . --local

It builds the sources in a sandbox, makes every run again, and says whether each figure is the same.
It changes nothing in this folder. Times from a wall clock never repeat exactly, so they are not judged.

| Exit status | Meaning |
|---|---|
| 0 | Every figure is the same |
| 1 | A figure differs, or a file was changed. The output says why, such as another compiler |
| 2 | The artifact cannot be read, or it names a compiler or an algorithm that is not here |
| 3 | A tool is missing or a board failed, so some figures were not repeated |
"""


def readme(study: Study, index: Index, runs: Sequence[StudyRun], paths: Collection[str]) -> str:
    file = study.file
    contents = {
        STUDY_FILE: "What was run",
        "sources/": "The code that is not part of Cipherbed",
        "tables/": "Each table as Markdown, CSV and LaTeX",
        "figures/": "Each figure as PDF and SVG",
        RESULTS_FILE: "Every run with all its samples, and the study's conclusions",
        INDEX_FILE: "Tool versions and checksums",
    }
    lines = [
        f"# {escape_markdown(file.title)}\n",
        *(f"{escape_markdown(text)}\n" for text in (file.citation, file.summary) if text),
        f"An artifact made by Cipherbed on {index.made_at:%Y-%m-%d}.\n",
        _REPEATING,
        "## Results\n",
        *(f"- {escape_markdown(fact)}" for fact in (*_facts(study, runs), *file.notes)),
        "\n## Files\n\n| | |\n|---|---|",
        *(
            f"| `{name}` | {about} |"
            for name, about in contents.items()
            if any(p.startswith(name) for p in paths)
        ),
        "\n## Tool versions\n",
        *(
            ["The runs were made on a server. Of its tools, only the compilers are known.\n"]
            if index.on_server
            else []
        ),
        "| Tool | Version |\n|---|---|",
        *(
            f"| {escape_markdown(name)} | {escape_markdown(version)} |"
            for name, version in index.tools.items()
        ),
    ]
    return "\n".join(lines) + "\n"


def _facts(study: Study, runs: Sequence[StudyRun]) -> Iterator[str]:
    records = [run.record for run in runs]
    outcomes = Counter(units.words(record.outcome or "not run") for record in records)
    yield f"{units.counted(len(runs), 'run')}: {', '.join(f'{n} {name}' for name, n in outcomes.items())}."
    for board, basis in dict.fromkeys((record.board, record.basis) for record in records):
        if basis:
            yield f"Figures for {board} are {basis} ({basis_meaning(basis, board)})."
    for name in dict.fromkeys(
        study.sources.name_of(run.spec.variant) for run in runs if run.record.unverified
    ):
        yield f"{name} is unverified: it has no test vectors, so it was checked only against itself."
