"""The PSA Certified Crypto API, version 1.2. calls.toml has the calls that make each algorithm of it."""

import posixpath
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from string import Template
from typing import Any

from cipherbed.catalog.library import load_catalog
from cipherbed.sources.adapter import adapted
from cipherbed.sources.code import Code, nearness
from cipherbed.sources.interface import Interface
from cipherbed.sources.manifest import Settings
from cipherbed.sources.program import Program, calling_kind


class Psa(Interface):
    name = "psa"
    description = "the PSA Crypto API (psa/crypto.h)"
    precedence = 60
    is_last_resort = True
    states_name = True

    def programs(self, code: Code) -> Iterator[Program]:
        header, units = code.find("psa/crypto.h", ""), code.defining("psa_crypto_init")
        if not header or not units:
            return
        folder = posixpath.dirname(min(units, key=lambda unit: nearness(unit, "")))
        tables = tomllib.loads(Path(__file__).with_name("calls.toml").read_text("utf-8"))
        for form in tables["forms"]:
            for slug, names in form["algorithms"].items():
                known = load_catalog().algorithms[slug]
                stated = {"headers": [header], "code": '#include "cb_psa.h"', "startup": "psa_crypto_init()"}
                settings = Settings.model_validate(stated | _filled(form["settings"], names))
                yield replace(adapted(code, settings, calling_kind(known), known, self.name), folder=folder)


def _filled(value: Any, names: dict[str, str]) -> Any:
    if isinstance(value, dict):
        return {key: _filled(one, names) for key, one in value.items()}
    return Template(value).substitute(names) if isinstance(value, str) else value


INTERFACE = Psa()
