"""The gate file, and saved baselines."""

import json
from collections.abc import Sequence
from pathlib import Path

from pydantic import ConfigDict, Field

from cipherbed.bench.request import Selection
from cipherbed.documents import (
    Label,
    OneOrMany,
    parse_json,
    parse_toml,
    read_bytes,
    require_size,
    take_version,
    validated,
)
from cipherbed.errors import InputError
from cipherbed.gate.figures import Benchmark
from cipherbed.gate.rules import FileName, Rules, Whole
from cipherbed_agent.contract import Model
from cipherbed_agent.text import decode_text

VERSION = 1
MAX_GATE_BYTES = 256 << 10
MAX_BASELINE_BYTES = 16 << 20
MAX_DEADLINE_SECONDS = 86_400


class Work(Selection, OneOrMany):
    """The job to run: a selection, and where it may run."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    source: FileName | None = None
    """Not yet a digest, but a folder or an archive, relative to the gate file."""
    manifest: FileName | None = Field(default=None, exclude=True)
    """A cipherbed.toml that lies outside the source."""
    basis: Label = "emulated"
    lab: Label | None = None
    unit: Label | None = None
    deadline: Whole = Field(default=900, ge=1, le=MAX_DEADLINE_SECONDS)


class GateFile(Rules, OneOrMany):
    project: Label | None = None
    job: Work | None = None

    @property
    def rules(self) -> Rules:
        return Rules(**{name: getattr(self, name) for name in Rules.model_fields})


class Saved(Model):
    """What `gate` saves. The JSON of `bench`, of `submit --wait` and of a job has this shape too."""

    runs: list[Benchmark] = Field(min_length=1)


def read_gate(path: Path) -> GateFile:
    return parse_gate(str(path), read_bytes(path, MAX_GATE_BYTES))


def read_saved(path: Path) -> Saved:
    return parse_saved(str(path), read_bytes(path, MAX_BASELINE_BYTES))


def parse_gate(name: str, data: bytes) -> GateFile:
    require_size(name, data, MAX_GATE_BYTES)
    document = parse_toml(name, decode_text(data))
    take_version(name, document, VERSION)
    return validated(GateFile, name, document)


def parse_saved(name: str, data: bytes) -> Saved:
    require_size(name, data, MAX_BASELINE_BYTES)
    document = parse_json(name, decode_text(data))
    if not isinstance(document, dict) or "runs" not in document:
        raise InputError(
            f"{name} has no `runs`. A baseline comes from `gate --save-baseline` or `bench --json`."
        )
    if "version" in document:  # Only what `gate` saves has one.
        take_version(name, document, VERSION)
    return validated(Saved, name, document)


def saved_text(runs: Sequence[Benchmark]) -> str:
    """In a fixed order and with no date, so that its diff in a review shows only what changed."""
    ordered = sorted(runs, key=lambda run: run.name)
    return json.dumps({"version": VERSION, **Saved(runs=ordered).model_dump(mode="json")}, indent=1) + "\n"
