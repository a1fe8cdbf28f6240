"""The wheel's build hook: firmware, migrations and a freshly built front end go under cipherbed/_data.

A static force-include would break editable installs, which use the checkout (cipherbed_agent/paths.py).
"""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.config import BuilderConfig
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

DATA = "cipherbed/_data"
SKIP = "CIPHERBED_SKIP_FRONTEND"


class DataHook(BuildHookInterface[BuilderConfig]):
    _built: tempfile.TemporaryDirectory[str] | None = None

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        root, included = Path(self.root), build_data["force_include"]
        for folder in ("firmware", "migrations"):
            included[str(root / folder)] = f"{DATA}/{folder}"
        if os.environ.get(SKIP) or not shutil.which("npm"):
            self.app.display_warning(f"npm is missing or {SKIP} is set: this wheel will have no web pages")
            return
        self._built = tempfile.TemporaryDirectory()
        _build_frontend(root / "frontend", self._built.name)
        included[self._built.name] = f"{DATA}/frontend/dist"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if self._built:
            self._built.cleanup()


def _build_frontend(sources: Path, output: str) -> None:
    try:
        if not (sources / "node_modules").is_dir():
            subprocess.run(["npm", "ci", "--no-audit", "--no-fund"], cwd=sources, check=True)
        subprocess.run(["npm", "run", "build", "--", "--outDir", output], cwd=sources, check=True)
    except subprocess.CalledProcessError as error:
        raise RuntimeError(f"the front end did not build; set {SKIP}=1 to install without it") from error
