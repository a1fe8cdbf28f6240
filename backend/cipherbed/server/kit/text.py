"""Text from outside: compilers, flashers and callers can all send what no text should hold."""

import re

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_MAX_REASON = 2_000
_MAX_LOG = 65_536


def storable(text: str) -> str:
    """PostgreSQL refuses NUL, and UTF-8 cannot hold half of a surrogate pair."""
    return _UNSTORABLE.sub("\N{REPLACEMENT CHARACTER}", text)


def brief(reason: str) -> str:
    return storable(reason[:_MAX_REASON])


def log_tail(log: str) -> str:
    return log if len(log) <= _MAX_LOG else "[...]\n" + log[-_MAX_LOG:]
