"""Self-contained HTML pages that open from disk, with no network."""

import base64
from functools import cache
from pathlib import Path

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from earmap_core import __version__


def write_page(path: Path, package: str, template: str, /, **context: object) -> None:
    """Render `<package>/templates/<template>`, which extends `page.html`. Values are escaped."""
    html = _environment(package).get_template(template).render(version=__version__, **context)
    path.write_text(html, encoding="utf-8", newline="\n")


def data_url(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode('ascii')}"


@cache
def _environment(package: str) -> Environment:
    return Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader("earmap_core")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
