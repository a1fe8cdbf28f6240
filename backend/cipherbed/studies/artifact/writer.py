"""Write an artifact. It never replaces a file."""

import json
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from importlib.util import find_spec
from pathlib import Path

from cipherbed.bench.result import NO_VERDICT, RunRecord
from cipherbed.errors import InputError, SetupError
from cipherbed.export.formats import FORMATS, Extension
from cipherbed.export.report import Report, require_drawable
from cipherbed.studies.artifact.contents import input_files
from cipherbed.studies.artifact.figures import figures_of_report
from cipherbed.studies.artifact.format import (
    INDEX_FILE,
    RESULTS_FILE,
    STUDY_FILE,
    VERSION,
    Index,
    SavedResults,
    checksum,
)
from cipherbed.studies.artifact.readme import readme
from cipherbed.studies.artifact.tools import tool_versions
from cipherbed.studies.comparisons import reports_of, views_of
from cipherbed.studies.format import Size
from cipherbed.studies.layout import lay_out
from cipherbed.studies.results import StudyRun, of_runs
from cipherbed.studies.sources import local_path
from cipherbed.studies.study import Study
from cipherbed_agent.contract import Model

_TABLES: tuple[Extension, ...] = ("md", "csv", "tex")
_FIGURES: tuple[Extension, ...] = ("pdf", "svg")


class ArtifactWriter:
    """Make it before the runs, which may take hours: it checks what could stop the export afterwards."""

    def __init__(self, folder: Path, study: Study, text: str, study_folder: Path) -> None:
        self._folder, self._study = folder, study
        self._views = views_of(study)
        self._inputs = input_files(study, text, study_folder)
        if any(one.view.view != "table" for one in self._views) and not find_spec("matplotlib"):
            raise SetupError("Figures need Matplotlib. Run `pip install matplotlib`, and try again.")
        for name, entry in study.file.sources.items():
            if folder.resolve().is_relative_to(local_path(study_folder, entry.path)):
                raise InputError(
                    f"{folder} would become part of the source {name}. Export to a folder outside it."
                )
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if any(folder.iterdir()):
                raise InputError(f"{folder} is not empty, and was not changed. Export to a new folder.")
            self._write({STUDY_FILE: b""})
            (folder / STUDY_FILE).unlink()
        except OSError as error:
            raise InputError(f"Cannot write to {folder}: {error.strerror}.") from error

    def write(self, runs: Sequence[StudyRun], size: Size, on_server: bool) -> list[str]:
        """Returns a sentence for each table or figure that could not be made."""
        study, made_at, runs = self._study, datetime.now(UTC), list(map(_public, runs))
        # The results go first, so that a fault in drawing cannot lose them.
        results = {RESULTS_FILE: _json(SavedResults(runs=runs, report=lay_out(study, of_runs(runs))))}
        self._write(results | self._inputs)

        reports = reports_of(study, runs, made_at)
        problems = [
            f"The comparison {one.name} has no results." for one in self._views if one.name not in reports
        ]
        exports: dict[str, bytes] = {}
        for name, report in reports.items():
            try:
                exports.update(_exports(name, report))
            except InputError as error:
                problems.append(f"The comparison {name} has no figure. {error}")
        names = {named.source.digest: named.name for named in study.sources}
        checked = exports | {STUDY_FILE: self._inputs[STUDY_FILE]}
        index = Index(
            made_at=made_at,
            size=size,
            boards=list(dict.fromkeys(run.spec.board for run in runs)),
            on_server=on_server,
            sources={named.name: named.source.digest for named in study.sources},
            tools=tool_versions(runs, on_server),
            comparisons={name: list(figures_of_report(report, names)) for name, report in reports.items()},
            checksums={path: checksum(data) for path, data in checked.items()},
        )
        text = readme(study, index, runs, [*self._inputs, *exports, RESULTS_FILE, INDEX_FILE])
        self._write(exports | {"README.md": text.encode(), INDEX_FILE: _json(index)})
        return problems

    def _write(self, files: Mapping[str, bytes]) -> None:
        for name, data in files.items():
            path = self._folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                file.write(data)


def _public(run: StudyRun) -> StudyRun:
    """Without a server's names for its labs, or a lab fault's reason, which may name paths and ports."""
    fields = {name: getattr(run.record, name) for name in RunRecord.model_fields}
    if run.record.outcome in NO_VERDICT:
        fields["reason"] = None
    return StudyRun(spec=run.spec, record=RunRecord(**fields))


def _json(model: Model) -> bytes:
    return json.dumps({"version": VERSION} | model.model_dump(mode="json"), indent=1).encode() + b"\n"


def _exports(name: str, report: Report) -> Iterator[tuple[str, bytes]]:
    """A figure also gets tables, which hold its numbers."""
    origin = f"comparison {name} of {STUDY_FILE}"
    for extension in _TABLES:
        yield f"tables/{name}.{extension}", FORMATS[extension].write(report, origin)
    if report.comparison.view.view != "table":
        require_drawable(report)
        for extension in _FIGURES:
            yield f"figures/{name}.{extension}", FORMATS[extension].write(report, origin)
