"""Pydantic's errors in plain words."""

import re
from collections.abc import Mapping
from typing import Any

_PLAIN_WORDS = {
    "missing": "is missing",
    "extra_forbidden": "is not a known field",
    **dict.fromkeys(("int_type", "int_parsing", "int_from_float"), "must be a whole number"),
    "int_parsing_size": "is too large",
    **dict.fromkeys(("float_type", "float_parsing", "decimal_type", "decimal_parsing"), "must be a number"),
    **dict.fromkeys(("bool_type", "bool_parsing"), "must be true or false"),
    "string_type": "must be text",
    "string_pattern_mismatch": "holds a character that is not allowed here",
    "list_type": "must be a list",
    **dict.fromkeys(
        ("dict_type", "model_type", "model_attributes_type"), "must be a table of names and values"
    ),
    "greater_than": "must be more than {gt:,}",
    "greater_than_equal": "must be at least {ge:,}",
    "less_than": "must be less than {lt:,}",
    "less_than_equal": "must be at most {le:,}",
}


def problem_in_words(problem: Mapping[str, Any]) -> str:
    """One of Pydantic's errors. It reads on from the name of its field."""
    if words := _PLAIN_WORDS.get(problem["type"]):
        return words.format_map(problem.get("ctx", {}))
    message = re.sub(r"^Value error, | after validation", "", problem["msg"])
    return re.sub(r"^(Input|String|List|Dictionary|Data|Decimal input) should", "must", message)
