import re
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[3] / "docs" / "studies.md"


def _example(version):
    return re.search(rf"```toml\n(version = {version}\n.*?)```", DOCS.read_text(encoding="utf-8"), re.DOTALL)[
        1
    ]


@pytest.fixture(scope="session")
def example():
    """The manual's study of a paper."""
    return _example(1)


@pytest.fixture(scope="session")
def aead_example():
    """The manual's study of a new AEAD."""
    return _example(2)
