"""Trials in our own interface."""

from cipherbed.bench.symmetric.runner import TrialRunner

RUNNER = TrialRunner
