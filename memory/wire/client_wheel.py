"""Builds the client package from this server's own files. The same files always give the same bytes."""

import base64
import hashlib
import io
import re
import zipfile
from functools import cache
from importlib import metadata
from pathlib import Path

import memory
from memory.common.client_package import wheel_name

# The client's files under `memory/`. An import contract keeps the client from needing any others.
_PATTERNS = (
    "client/**/*.py",
    "common/*.py",
    "formats/*.py",
    "formats/clients/*.*",
    "formats/markdown/*.py",
    "formats/*/__init__.py",
    "formats/export/kinds.py",
    "formats/imports/drafts.py",
    "formats/imports/scoping.py",
)
_SERVER_ONLY = ("common/code_maps.py", "formats/code_pages.py", "formats/documents/__init__.py")
LIBRARIES = ("click", "platformdirs", "tomlkit")
MAP_LIBRARIES = (
    "pathspec",
    "tree-sitter",
    "tree-sitter-javascript",
    "tree-sitter-python",
    "tree-sitter-typescript",
)
_ENTRY_POINTS = """[console_scripts]
carryover = memory.client.main:main
carryover-hook = memory.client.hook.main:main
"""
_WHEEL = "Wheel-Version: 1.0\nGenerator: carryover\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def _read_sources() -> dict[str, bytes]:
    root = Path(memory.__file__).parent
    names = {path.relative_to(root).as_posix() for pattern in _PATTERNS for path in root.glob(pattern)}
    return {f"memory/{name}": (root / name).read_bytes() for name in sorted(names - set(_SERVER_ONLY))}


def _read_requirements() -> str:
    """Returns the metadata lines for the client's libraries, with the bounds that the project gives them."""
    project = metadata.metadata("carryover")
    bounded = {re.split(r"[^\w-]", line)[0]: line for line in project.get_all("Requires-Dist", [])}
    lines = [f"Requires-Python: {project['Requires-Python']}", "Provides-Extra: map"]
    lines += [f"Requires-Dist: {bounded[name]}" for name in LIBRARIES]
    lines += [f"Requires-Dist: {bounded[name]}; extra == 'map'" for name in MAP_LIBRARIES]
    return "\n".join(lines)


# These are read as the server starts, so that files which change on disk later cannot make workers differ.
_SOURCES, _REQUIREMENTS = _read_sources(), _read_requirements()
# The version has a hash of the content, so that installers see a change of code within one release.
_CONTENT = repr((_SOURCES, _REQUIREMENTS, _ENTRY_POINTS)).encode()
VERSION = f"{memory.VERSION}+h{hashlib.sha256(_CONTENT).hexdigest()[:10]}"
FILE_NAME = wheel_name(VERSION)
# The docs need a name that does not change with the code. uv insists that a wheel has its name's version.
VERSIONS_BY_NAME = {FILE_NAME: VERSION, wheel_name(memory.VERSION): memory.VERSION}


@cache
def build(version: str = VERSION) -> bytes:
    info = f"carryover-{version}.dist-info"
    about = f"Metadata-Version: 2.4\nName: carryover\nVersion: {version}\nLicense-Expression: MIT\n"
    files = _SOURCES | {
        "memory/__init__.py": f'VERSION = "{VERSION}"\n'.encode(),
        f"{info}/METADATA": f"{about}{_REQUIREMENTS}\n".encode(),
        f"{info}/WHEEL": _WHEEL.encode(),
        f"{info}/entry_points.txt": _ENTRY_POINTS.encode(),
    }
    record = "".join(f"{name},sha256={_digest(content)},{len(content)}\n" for name, content in files.items())
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()
    wheel = io.BytesIO()
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, content in files.items():
            # A ZipInfo has a fixed date, where a plain name would get the current time.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return wheel.getvalue()


def _digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
