"""Text as records of `name = value` under headings, as NIST, KISA, eSTREAM and NESSIE write their vectors."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from cipherbed.catalog.cases import from_hex
from cipherbed.errors import InputError

_FIELD = re.compile(r"([A-Za-z][\w .\[\]-]{0,40}?)\s*+=(.*)")
_HEX_LINE = re.compile(r"(?i)(?:0x|[0-9a-f\s:,])++")
_BEFORE_COMMENT = re.compile(r'(?:"[^"]*+"|(?i:vector)\s?#|[^#/]|/(?!/))*+')


@dataclass
class Record:
    line: int
    values: dict[str, list[str]] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)

    def __contains__(self, name: str) -> bool:
        return name in self.values

    def text(self, name: str) -> str:
        return "".join(self.values.get(name, [])).strip()

    def hex(self, name: str) -> bytes:
        try:
            return from_hex(self.text(name))
        except ValueError as problem:
            raise InputError(f"line {self.lines[name]}: `{name}` has {problem}.") from None

    def number(self, name: str) -> int:
        if not re.fullmatch(r"[0-9]{1,9}", self.text(name)):
            raise InputError(f"line {self.lines[name]}: `{name}` should be a whole number.")
        return int(self.text(name))

    def over(self, defaults: "Record") -> "Record":
        return Record(self.line, defaults.values | self.values, defaults.lines | self.lines)

    def only(self, *names: str) -> "Record":
        return Record(self.line, {name: self.values[name] for name in names if name in self}, self.lines)


@dataclass(frozen=True)
class Heading:
    """A line in square brackets, such as `[ENCRYPT]` or `[Alen = 0, Plen = 24]`."""

    text: str
    settings: Record


def read_items(text: str) -> Iterator[Record | Heading]:
    """A record ends at a heading or where a name comes again, not at a blank line: those get added."""
    record, last = Record(1), None
    for number, whole in enumerate(text.split("\n"), 1):
        line = _BEFORE_COMMENT.match(whole)[0].strip()  # type: ignore[index]
        if not line:
            continue
        if found := _FIELD.fullmatch(line):
            last = _name(found[1])
            if last in record or last == "count":
                yield record
                record = Record(number)
            if not record.values:
                record.line = number
            record.values[last], record.lines[last] = [found[2]], number
        elif last and (_HEX_LINE.fullmatch(line) or re.fullmatch(r"\w{16,}", line)):
            record.values[last].append(line)
        elif line.upper() == "FAIL":
            record.values["result"], record.lines["result"] = ["F"], number
        else:
            yield record
            record, last = Record(number), None
            if line.startswith("[") and line.endswith("]"):
                yield _heading(line[1:-1].strip(), number)
    yield record


def _heading(text: str, line: int) -> Heading:
    parts = (part.partition("=") for part in text.split(","))
    values = {_name(name): [value] for name, sign, value in parts if sign}
    return Heading(text, Record(line, values, dict.fromkeys(values, line)))


def _name(text: str) -> str:
    return re.sub(r"\s", "", text).lower()
