"""Compiled kernels on disk. One that is out of date or damaged is compiled again.

This builds on Numba's private cache, which is why `pyproject.toml` bounds its version.
"""

import contextlib
import hashlib
import pickle
import re
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core import serialize
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

Function = TypeVar("Function", bound=Callable[..., Any])

_ROOT = Path(__file__).parents[2]
_CHECKSUM_BYTES = hashlib.sha256().digest_size
_IMPORT = re.compile(rb"^from (pydcg[\w.]*) import (\([^)]*|.*)", re.MULTILINE)


def cached(dispatcher: Function) -> Function:
    """The Numba function, with its machine code kept from one run to the next."""
    function = vars(dispatcher)["py_func"]
    # Numba notices edits to a kernel's own file only, so the name carries the other files' state.
    function.__qualname__ += f"_{_fingerprint(Path(function.__code__.co_filename)):08x}"
    # Numba raises where no folder is writable. Each run then compiles anew.
    with contextlib.suppress(RuntimeError):
        vars(dispatcher)["_cache"] = _Cache(function)
    return dispatcher


class _Cache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = _CheckedFiles(Path(self.cache_path), self._impl.filename_base)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Load without first importing Numba's whole compiler, which takes 0.4 s."""
        rtsys.initialize(target_context)
        try:
            return self._load_overload(sig, target_context)
        except Exception:  # A missing or unreadable file is compiled and written again.
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with contextlib.suppress(Exception):  # a full disk costs the next run time, and no more
            super().save_overload(sig, data)


class _CheckedFiles:
    """One file for each compiled signature of a kernel, which begins with a checksum.

    Numba's own files have none, and it would run damaged machine code. The checksum also covers
    Numba's key, which names the signature and the processor, so no file can pass for another.
    """

    def __init__(self, folder: Path, kernel_name: str) -> None:
        self._folder, self._kernel_name = folder, kernel_name

    def load(self, key: Any) -> Any:
        content = self._path(key).read_bytes()
        checksum, payload = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
        return pickle.loads(payload) if checksum == _checksum(key, payload) else None

    def save(self, key: Any, compiled: Any) -> None:
        # A half-written file fails its checksum, so other processes may read it at any time.
        payload = serialize.dumps(compiled)
        self._path(key).write_bytes(_checksum(key, payload) + payload)

    def flush(self) -> None:
        """Numba calls this to empty its index of files. There is none here."""

    def _path(self, key: Any) -> Path:
        return self._folder / f"{self._kernel_name}.{_checksum(key, b'').hex()[:8]}.nbc"


def _checksum(key: Any, payload: bytes) -> bytes:
    signature, *machine_and_code = key
    description = repr([numba.__version__, *map(str, signature), *machine_and_code])
    return hashlib.sha256(description.encode() + payload).digest()


@cache
def _fingerprint(file: Path) -> int:
    """Checksum of a module and of all pydcg modules that it imports, directly or not."""
    files, waiting = {file}, [file]
    while waiting:
        found = _read(waiting.pop())[1] - files
        files |= found
        waiting += found
    return zlib.crc32(repr(sorted(_read(one)[0] for one in files)).encode())


@cache
def _read(file: Path) -> tuple[int, frozenset[Path]]:
    """A module's checksum, and the files of the pydcg modules that it imports."""
    source = file.read_bytes()
    imported = set()
    for module, names in _IMPORT.findall(source):
        place = _ROOT.joinpath(*module.decode().split("."))
        if place.is_dir():
            places = [place / name for name in ("__init__", *re.findall(r"\w+", names.decode()))]
            imported |= {
                one.with_suffix(".py") for one in places if one.with_suffix(".py").is_file()
            }
        else:
            imported.add(place.with_suffix(".py"))
    return zlib.crc32(source), frozenset(imported)
