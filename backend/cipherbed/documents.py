"""Read the TOML and JSON files that people write, however they were saved, and name their mistakes.

`name` is what a file is called in messages. Everything here raises `InputError`.
"""

import codecs
import json
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_args, get_origin

from pydantic import BaseModel, Field, ValidationError, ValidationInfo, field_validator

from cipherbed.catalog.names import unknown
from cipherbed.errors import InputError, first_problem, place_in_words
from cipherbed_agent.contract import Model
from cipherbed_agent.text import ascii_compatible

Parsed = TypeVar("Parsed", bound=BaseModel)

NO_CONTROLS = r"^[^\x00-\x1f\x7f-\x9f]*$"
Label = Annotated[str, Field(min_length=1, max_length=200, pattern=NO_CONTROLS)]


def as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


class OneOrMany(Model):
    """Where a list is wanted, one value will do: `boards = "uno"`, `options.sbox = "table"`."""

    @field_validator("*", mode="before")
    @classmethod
    def _one_or_many(cls, value: Any, info: ValidationInfo) -> Any:
        wanted = cls.model_fields[str(info.field_name)].annotation
        if get_origin(wanted) is dict and _is_list(get_args(wanted)[1]) and isinstance(value, dict):
            return {name: as_list(item) for name, item in value.items()}
        return as_list(value) if _is_list(wanted) else value


def _is_list(annotation: Any) -> bool:
    if get_origin(annotation) is Annotated:
        annotation = get_args(annotation)[0]
    return get_origin(annotation) is list


def read_bytes(path: Path, max_bytes: int) -> bytes:
    """A file that is too large is refused without being read to its end."""
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except ValueError as error:
        raise InputError(f"{str(path)!r} is not a valid file name.") from error
    require_size(str(path), data, max_bytes)
    return data


def require_size(name: str, data: bytes, max_bytes: int) -> None:
    if len(data) > max_bytes:
        raise InputError(f"{name} is larger than the limit of {max_bytes:,} bytes.")


def plain_text(data: bytes) -> bytes:
    """With no byte-order mark, in a code that includes ASCII, and with Unix line ends."""
    # Files that were joined have a mark in the middle, and DOS ended its files with Ctrl-Z.
    data = ascii_compatible(data).replace(codecs.BOM_UTF8, b"").removesuffix(b"\x1a")
    return data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def parse_toml(name: str, text: str, parse_float: Callable[[str], Any] = float) -> dict[str, Any]:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    try:
        # Text copied from a web page has no-break spaces.
        return tomllib.loads(text.replace("\N{NO-BREAK SPACE}", " "), parse_float=parse_float)
    except (ValueError, ArithmeticError, RecursionError) as error:
        raise InputError(f"{name} is not TOML: {error}.") from error


def parse_json(name: str, text: str, spelling: Callable[[str], str] = str) -> Any:
    """Each key is passed through `spelling`. One that comes twice must have one value."""

    def fields(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if found.setdefault(spelling(key), value) is not value and found[spelling(key)] != value:
                raise InputError(f"{name}: {key!r:.40} is given twice, with different values.")
        return found

    try:
        return json.loads(text, object_pairs_hook=fields)
    except InputError:
        raise
    except RecursionError as error:
        raise InputError(f"{name} is nested too deeply.") from error
    except ValueError as error:
        raise InputError(f"{name} is not JSON: {error}.") from error


def take_version(name: str, document: dict[str, Any], version: int) -> None:
    """Removes it from the document, if it is this one."""
    if "version" not in document:
        raise InputError(f"{name} needs `version = {version}` at its top, before any [table].")
    if (found := document.pop("version")) not in (version, str(version)):
        raise InputError(f"{name} has version {found!s:.20}, and this Cipherbed reads version {version}.")


def validated(model: type[Parsed], name: str, document: Any) -> Parsed:
    try:
        return model.model_validate(document)
    except ValidationError as error:
        raise InputError(f"{name}: {_misspelt_key(model, error) or first_problem(error)}") from error


def _misspelt_key(model: type[BaseModel], error: ValidationError) -> InputError | None:
    """It explains the key that is missing, so it goes before any other problem."""
    for problem in error.errors():
        if problem["type"] == "extra_forbidden":
            *path, key = problem["loc"]
            for part in path:
                if isinstance(part, str) and part in model.model_fields:
                    model = _model_in(model.model_fields[part].annotation) or model
            return unknown(f"key in {place_in_words(path)}:" if path else "key", key, model.model_fields)
    return None


def _model_in(annotation: Any) -> type[BaseModel] | None:
    """Such as `Budget`, in `list[Budget] | None`."""
    if inner := get_args(annotation):
        return next(filter(None, map(_model_in, inner)), None)
    return annotation if isinstance(annotation, type) and issubclass(annotation, BaseModel) else None
