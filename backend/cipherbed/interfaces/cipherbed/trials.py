"""Trials in our own interface."""

from cipherbed.bench.symmetric.invoker import Invoker
from cipherbed.bench.symmetric.runner import TrialRunner

RUNNER = TrialRunner
INVOKER = Invoker
