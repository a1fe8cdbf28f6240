"""The lab's file: which server it works for, and what is plugged in where."""

import json
import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import httpx
from pydantic import ConfigDict, Field, ValidationError, field_validator, model_validator

from cipherbed_agent.board_types import board_types
from cipherbed_agent.boards.base import BoardConfig
from cipherbed_agent.contract import NAME_PATTERN, Model
from cipherbed_agent.files import write_atomically
from cipherbed_agent.text import decode_text
from cipherbed_agent.validation import problem_in_words

FORMAT = 1

_MAX_BYTES = 1 << 20
_PATHS = ("ca_file", "ssh_key")


class BadLab(ValueError):
    """The message names the setting, and never quotes a secret."""


class Lab(Model):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    url: str | None = None
    token: str | None = Field(default=None, repr=False)
    ca_file: str | None = Field(default=None, description="The only authority trusted, for API and Redis")
    redis: str | None = Field(default=None, repr=False, description="Instead of the server's word; or `off`")
    boards: dict[str, BoardConfig] = Field(default={})

    @field_validator("url")
    @classmethod
    def _is_address(cls, url: str) -> str:
        try:
            parsed = httpx.URL(url)
            if parsed.scheme in ("http", "https") and parsed.host and not parsed.query:
                return url.rstrip("/").removesuffix("/api/v1")
        except (httpx.InvalidURL, UnicodeError):
            pass
        raise ValueError("should be like https://testbed.example.org")

    @field_validator("token")
    @classmethod
    def _is_token(cls, token: str) -> str:
        if not re.fullmatch(r"[!-~]+", token):
            raise ValueError("is empty, or has characters that are not valid in a token")
        return token

    @field_validator("redis")
    @classmethod
    def _is_redis(cls, redis: str) -> str:
        if redis != "off" and not redis.startswith(("redis://", "rediss://", "redis+socket://")):
            raise ValueError('should be "off", or like rediss://USER:PASSWORD@HOST:6379')
        return redis

    @model_validator(mode="after")
    def _has_distinct_boards(self) -> Self:
        owners: dict[str, str] = {}
        for unit, board in self.boards.items():
            if not re.fullmatch(NAME_PATTERN, unit):
                raise ValueError(f"the name {unit!r} may have up to 64 letters, digits, dots, - and _")
            if board.type not in board_types():
                types = ", ".join(board_types())
                raise ValueError(f"{unit} has the unknown type {board.type!r}; the types are {types}")
            if board.unsandboxed:
                raise ValueError(f"{unit} sets unsandboxed, which only the local commands may do")
            ports = {_identity(port) for port in (board.device, board.data_device) if port}
            for thing in (f"the name {unit.lower()}", *ports):
                if owners.setdefault(thing, unit) != unit:
                    raise ValueError(f"{owners[thing]} and {unit} both have {thing}")
        return self

    def board(self, unit: str) -> BoardConfig:
        for name, config in self.boards.items():
            if name.lower() == unit.lower():
                return config
        raise BadLab(f"the lab has no board {unit!r}; its boards are: {', '.join(self.boards) or 'none'}")


def default_path() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "cipherbed" / "lab.toml"


def read_lab(path: Path) -> Lab:
    return parse_lab(read_text(path), path)


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(_MAX_BYTES + 1)
    except FileNotFoundError:
        raise BadLab(f"there is no {path}; `cipherbed agent join URL TOKEN` writes it") from None
    except OSError as error:
        raise BadLab(f"{path} cannot be read: {error.strerror}") from error
    if len(data) > _MAX_BYTES:
        raise BadLab(f"{path} is larger than 1 MB, the limit for a lab's file")
    # Text that was copied from a web page has no-break spaces.
    return re.sub(r"\r\n?", "\n", decode_text(data)).replace("\xa0", " ")


def parse_lab(text: str, path: Path) -> Lab:
    """Files that it names are looked for beside `path`."""
    try:
        settings = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        curly = "; quotes must be straight ones" if re.search("[\u2018\u2019\u201c\u201d]", text) else ""
        raise BadLab(f"{path} is not valid TOML: {error}{curly}") from None
    version = settings.pop("format", None)
    if version is None:
        raise BadLab(f"{path} must begin with the line: format = {FORMAT}")
    if str(version) != str(FORMAT):
        raise BadLab(f"{path} has format {version!r}, and this agent reads format {FORMAT}: update it")
    boards = settings.get("boards")
    for table in (settings, *(boards.values() if isinstance(boards, dict) else ())):
        if isinstance(table, dict):
            _tidy(table, path.absolute().parent)
    try:
        return Lab.model_validate(settings)
    except ValidationError as error:
        raise BadLab(f"{path}: {_explain(error)}") from None


def as_toml(settings: Mapping[str, object]) -> str:
    """JSON's strings, numbers and lists are TOML's too."""
    return "".join(f"{name} = {json.dumps(value, ensure_ascii=False)}\n" for name, value in settings.items())


def with_settings(text: str, settings: Mapping[str, str]) -> str:
    """Sets top-level keys, and leaves comments and boards as they are."""
    first_table = re.search(r"^[ \t]*\[", text, re.MULTILINE)
    head, rest = (text[: first_table.start()], text[first_table.start() :]) if first_table else (text, "")
    for name, value in settings.items():
        line = as_toml({name: value})
        old = re.search(rf"^[ \t]*{name}[ \t]*=.*\n?", head, re.MULTILINE)
        head = head[: old.start()] + line + head[old.end() :] if old else f"{head.rstrip()}\n{line}"
    return f"{head.rstrip()}\n\n{rest}" if rest else head


def write_private(path: Path, text: str) -> None:
    """Whole or not at all, and with mode 600 from the start."""
    path = path.resolve()
    try:
        write_atomically(path, text.encode())
    except OSError as error:
        raise BadLab(f"{path} cannot be written: {error.strerror}") from error


def _identity(port: str) -> str:
    return os.path.realpath(port) if port.startswith("/") else port


def _tidy(table: dict[str, Any], folder: Path) -> None:
    for name, value in table.items():
        if not isinstance(value, str) or name == "password":
            continue
        table[name] = value = value.strip()
        if name in _PATHS:
            table[name] = str(folder / os.path.expanduser(value))  # noqa: PTH111 - Path's may raise
        elif name == "type":
            aliases = {alias: slug for slug, known in board_types().items() for alias in known.aliases}
            table[name] = aliases.get(value.lower(), value.lower())


def _explain(error: ValidationError) -> str:
    # A misspelt key is the likelier cause of one that is missing.
    problem = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
    place = ".".join(map(str, problem["loc"]))
    if problem["type"] == "extra_forbidden":
        known = ["format", *Lab.model_fields] if len(problem["loc"]) == 1 else BoardConfig.model_fields
        return f"{place} is not a setting; valid here: {', '.join(n for n in known if n != 'unsandboxed')}"
    if problem["type"] in ("dict_type", "model_type"):
        return f"{place}: give each board a table of its own, as [boards.NAME]"
    message = problem_in_words(problem)
    return f"{place}: {message}" if place else message
