"""The app's copies of the user's files. They keep their own names, and go when the app stops."""

import itertools
import re
import shutil
import tempfile
from collections.abc import Collection
from functools import cached_property
from pathlib import Path, PurePosixPath

from pydcg._core.errors import FileError

MAX_BYTES = 200 * 2**20
_LONGEST_NAME = 240  # File systems take 255 [bytes].


class Copies:
    """A temporary folder. Each copy has a folder of its own there, so that names may repeat."""

    def __init__(self) -> None:
        self._numbers = itertools.count(1)

    def write(self, name: str, content: bytes) -> Path:
        """Keep a file under the path that the browser gave, as labels may come from that path."""
        parts = [part for part in re.sub(r"[\\:\0]", "_", name).split("/") if part.strip(". ")]
        parts = [part.encode()[-_LONGEST_NAME:].decode(errors="ignore") for part in parts]
        path = self._folder.joinpath(str(next(self._numbers)), *parts or ["file"])
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        except OSError as error:
            raise FileError(f"The app cannot keep a copy of {name}: {error.strerror}.") from error
        return path

    def close(self) -> None:
        """Delete all the copies."""
        shutil.rmtree(self._folder, ignore_errors=True)

    @cached_property
    def _folder(self) -> Path:
        return Path(tempfile.mkdtemp(prefix="pydcg-"))


class RoadFiles:
    """The roads that the user has dropped. `paths` has their copies by name."""

    def __init__(self) -> None:
        self.paths: dict[str, Path] = {}
        self._copies = Copies()

    def add(self, name: str, content: bytes) -> str:
        """Keep a file, and return its name. Other content under a known name gets a number."""
        for known, path in self.paths.items():
            if path.read_bytes() == content:
                return known
        name = free_name(name, self.paths)
        self.paths[name] = self._copies.write(name, content)
        return name

    def close(self) -> None:
        """Delete the copies."""
        self._copies.close()


def free_name(name: str, taken: Collection[str]) -> str:
    """The name, or else the first of `name (2).csv` and so on that is not taken."""
    suffix = "".join(PurePosixPath(name).suffixes[-2 if name.endswith(".gz") else -1 :])
    numbered = (f"{name.removesuffix(suffix)} ({k}){suffix}" for k in itertools.count(2))
    return next(one for one in itertools.chain([name], numbered) if one not in taken)
