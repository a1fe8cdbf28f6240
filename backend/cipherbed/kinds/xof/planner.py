"""A hash's calls, with a `final` that may be repeated."""

from cipherbed.kinds.hash.planner import planner

__all__ = ["planner"]
