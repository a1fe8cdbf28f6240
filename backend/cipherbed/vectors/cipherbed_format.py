"""Our own vectors: a JSON file, or the known answers in an algorithm's manifest."""

from pydantic import ValidationError

from cipherbed.catalog.cases import Case, parse_case
from cipherbed.documents import as_list, parse_toml
from cipherbed.errors import InputError, first_problem
from cipherbed.vectors.cases import VectorFile

_COMMENTARY = ("origin", "note", "comment", "description", "name", "id", "count")


def read_manifest(path: str, text: str) -> VectorFile:
    answers = as_list(parse_toml(path, text).get("known_answers", []))
    cases = [_case(path, number, fields) for number, fields in enumerate(answers, 1)]
    return VectorFile(path, [case for case in cases if case.algorithm is None])


def read_document(path: str, document: object) -> VectorFile:
    if not isinstance(document, dict) or not isinstance(document.get("algorithm", ""), str):
        raise InputError(f'{path}: expected {{"algorithm": "...", "cases": [...]}}.')
    if not isinstance(document.get("cases"), list):
        raise InputError(f'{path}: it has no list of "cases".')
    cases = [_case(path, number, case) for number, case in enumerate(document["cases"], 1)]
    return VectorFile(path, [*cases], document.get("algorithm"))


def _case(path: str, number: int, fields: object) -> Case:
    """An unknown field is refused, since a misspelt `output` would otherwise go unchecked."""
    if not isinstance(fields, dict):
        raise InputError(f"{path}: case {number} is not an object.")
    given = {name: value for name, value in fields.items() if name not in _COMMENTARY and value is not None}
    try:
        return parse_case(given)
    except ValidationError as error:
        raise InputError(f"{path}: case {number}: {first_problem(error)}.") from error
