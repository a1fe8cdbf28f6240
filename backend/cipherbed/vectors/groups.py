"""JSON with `testGroups`, in each of which some `tests` share their settings. ACVP and Wycheproof use it."""

from collections.abc import Iterator
from typing import Any

from cipherbed.catalog.cases import from_hex
from cipherbed.errors import InputError


class Fields:
    """A test's fields, over those of its group. The names are in lower case."""

    def __init__(self, fields: dict[str, Any], label: str) -> None:
        self.fields, self.label = fields, label

    def __contains__(self, name: str) -> bool:
        return self.fields.get(name) is not None

    def text(self, name: str) -> str:
        return str(self.fields[name]).strip() if name in self else ""

    def hex(self, name: str) -> bytes:
        if not isinstance(value := self.fields.get(name), str):
            raise InputError(f"{self.label} has no `{name}` in hex.")
        try:
            return from_hex(value)
        except ValueError as problem:
            raise InputError(f"{self.label}: `{name}` has {problem}.") from None

    def optional(self, name: str) -> bytes:
        return self.hex(name) if name in self else b""

    def number(self, name: str) -> int:
        if not self.text(name).isdecimal() or len(self.text(name)) > 12:
            raise InputError(f"{self.label}: `{name}` should be a whole number.")
        return int(self.text(name))

    def inner(self, *names: str) -> "Fields":
        """The first of these that is an object."""
        found = next((one for name in names if isinstance(one := self.fields.get(name), dict)), {})
        return Fields(found, self.label)

    def each(self, name: str) -> list["Fields"]:
        return [Fields(self.fields | one, self.label) for one in objects(self.fields.get(name), name)]


def objects(value: Any, name: str) -> list[dict[str, Any]]:
    if not isinstance(value, list) or not all(isinstance(one, dict) for one in value):
        raise InputError(f"`{name}` should be a list of objects.")
    return value


def tests_of(document: dict[str, Any]) -> Iterator[Fields]:
    top = {name: document.get(name) for name in ("algorithm", "mode")}
    for group in objects(document["testgroups"], "testGroups"):
        for test in objects(group.get("tests"), "tests"):
            yield Fields(top | group | test, f"test {test.get('tcid')!s:.20}")
