"""The formats, by their file name extensions."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from cipherbed.export.latex import as_latex
from cipherbed.export.records import as_csv, as_json
from cipherbed.export.report import Report
from cipherbed.export.tables import as_markdown

Extension = Literal["svg", "png", "pdf", "csv", "json", "md", "tex"]


@dataclass(frozen=True)
class Format:
    media_type: str
    write: Callable[[Report, str], bytes]
    """Takes the address at which the comparison can be seen."""
    every_row: bool = False
    is_picture: bool = False


def _picture(extension: Literal["svg", "png", "pdf"]) -> Callable[[Report, str], bytes]:
    def write(report: Report, url: str) -> bytes:
        # Matplotlib takes most of a second and tens of megabytes to load, and most processes never draw.
        from cipherbed.export.charts import draw

        return draw(report, url, extension)

    return write


FORMATS: dict[Extension, Format] = {
    "svg": Format("image/svg+xml", _picture("svg"), is_picture=True),
    "png": Format("image/png", _picture("png"), is_picture=True),
    "pdf": Format("application/pdf", _picture("pdf"), is_picture=True),
    "csv": Format("text/csv", as_csv, every_row=True),
    "json": Format("application/json", as_json, every_row=True),
    "md": Format("text/markdown", as_markdown),
    "tex": Format("application/x-tex", as_latex),
}
