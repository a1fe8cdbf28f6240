"""Errors whose messages are meant for users."""

from collections.abc import Iterable

from pydantic import ValidationError

from cipherbed_agent.validation import problem_in_words


class InputError(ValueError):
    """Bad usage or input. The message names the cause and, where there is one, the valid choices."""


class SetupError(RuntimeError):
    """This machine lacks something, such as a compiler."""


class MachineFault(SetupError):
    """This machine failed during a run, such as by a full disk. That is a lab fault, not a result."""


def place_in_words(path: Iterable[int | str]) -> str:
    """A place in a document, with lists counted from 1 as people do."""
    return " ".join(f"#{part + 1}" if isinstance(part, int) else part for part in path)


def first_problem(error: ValidationError) -> str:
    """A validation error in one line."""
    problem = error.errors()[0]
    place, message = place_in_words(problem["loc"]), problem_in_words(problem)
    return f"{place}: {message}" if place else message
