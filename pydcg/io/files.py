"""Paths from callers, and writes that leave an old file whole until the new one is."""

import os
import reprlib
import secrets
import shutil
import signal
import stat
import threading
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, Self

from pydcg._core.errors import Error, FileError, InputError

_WARNING_FILTERS = threading.RLock()
# What `kill`, a job scheduler or a closed terminal sends. Windows has no SIGHUP.
_TERMINATION_SIGNALS = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]


def as_path(value: Any) -> Path:
    """A caller's path, with `~` expanded."""
    if not isinstance(value, str | os.PathLike) or not Path(value).name or "\0" in str(value):
        raise InputError(f"Give a file's name as text, not {reprlib.repr(value)}.")
    return Path(os.path.expanduser(value))  # noqa: PTH111 (Path's own raises on an unknown user)


def picture_format(path: Path) -> str:
    """The format that a picture's suffix names."""
    if (suffix := path.suffix.lower()) not in (".png", ".svg", ".pdf"):
        raise InputError(f"{path.name} must end in .png, .svg or .pdf.")
    return suffix[1:]


def picture_path(value: Any) -> Path:
    """A caller's path for a picture. A wrong suffix is refused now, before any work is done."""
    picture_format(path := as_path(value))
    return path


def check_writable(path: Path) -> None:
    """Refuse a path that cannot be written, or whose present file must not be replaced."""
    with _writing(path):
        try:
            mode = path.stat().st_mode
        except FileNotFoundError:
            path.parent.stat()
            return
        if not stat.S_ISREG(mode):
            raise FileError(f"{path} is a folder, a pipe or a device; choose another name.")
        # Replacing a file needs no right to write it, so nothing else would notice.
        if not (mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH) and os.access(path, os.W_OK)):
            raise FileError(f"{path} is read-only; make it writable, or choose another name.")
        with _unlocked(path):
            os.close(os.open(path, os.O_WRONLY))


class Drafts:
    """New files, which replace the old ones together once the block ends without an error.

    Until then they wait in one hidden folder beside the old ones. A request to terminate the
    process takes effect once that folder is gone, and never while the files are being replaced.
    """

    def __init__(self) -> None:
        self._waiting: list[tuple[Path, Path, Path]] = []
        self._folder_name = f".pydcg-{secrets.token_hex(6)}.tmp"
        self._folders: set[Path] = set()
        self._handled_signals: list[int] = []
        self._received_signal: int | None = None
        self._is_ending = False

    @contextmanager
    def open(self, path: Path) -> Iterator[BinaryIO]:
        """A stream for the next content of `path`."""
        check_writable(path)
        target = Path(os.path.realpath(path)) if path.is_symlink() else path
        draft = target.with_name(self._folder_name) / f"{len(self._waiting)}.tmp"
        self._waiting.append((path, draft, target))
        with _writing(path):
            if draft.parent not in self._folders:
                self._folders.add(draft.parent)
                draft.parent.mkdir(exist_ok=True)
            with draft.open("xb") as stream:
                yield stream

    def __enter__(self) -> Self:
        # Only the main thread may handle signals, and a program's own handlers stay in place.
        if threading.current_thread() is threading.main_thread():
            for number in _TERMINATION_SIGNALS:
                if signal.getsignal(number) is signal.SIG_DFL:
                    self._handled_signals.append(number)
                    signal.signal(number, self._on_termination)
        return self

    def _on_termination(self, number: int, _: object) -> None:
        self._received_signal = number
        if not self._is_ending:
            self._is_ending = True
            raise SystemExit(128 + number)

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        self._is_ending = True
        try:
            if failure is None:
                self._replace()
        finally:
            for folder in self._folders:
                shutil.rmtree(folder, ignore_errors=True)
            for number in self._handled_signals:
                signal.signal(number, signal.SIG_DFL)
            if self._received_signal is not None:
                signal.raise_signal(self._received_signal)

    def _replace(self) -> None:
        for path, draft, target in self._waiting:
            if target.exists():  # a power cut must not leave an empty file in its place
                with _writing(path), draft.open("r+b") as stream:
                    os.fsync(stream.fileno())
                    shutil.copymode(target, draft)
        for path, draft, target in self._waiting:
            with _writing(path), _unlocked(path):
                draft.replace(target)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream whose bytes replace `path` once the block ends without an error."""
    with Drafts() as drafts, drafts.open(path) as stream:
        yield stream


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FileError(
            f"Cannot write {path} ({error.strerror}); "
            "check that its folder exists, is writable and has room."
        ) from error


@contextmanager
def _unlocked(path: Path) -> Iterator[None]:
    """Windows denies access to a file that is open elsewhere, and does not say why."""
    try:
        yield
    except PermissionError as error:
        raise FileError(
            f"{path} is open in another program, such as Excel, or is protected; "
            "close it there, or choose another name."
        ) from error


@contextmanager
def reading(path: Path, kind: str) -> Iterator[None]:
    """Turns whatever a parser raises on a bad file into a `FileError`.

    A parser that fails to load raises `ImportError`, since no file is to blame for that.
    """
    try:
        yield
    except Error:
        raise
    except Exception as error:
        detail = " ".join(str(error).split())[:120].rstrip(".") or type(error).__name__
        frames = (frame.f_code.co_name for frame, _ in traceback.walk_tb(error.__traceback__))
        if isinstance(error, ImportError) or "<module>" in frames:
            raise ImportError(
                f"A library that reads {kind} does not load ({detail}); install pydcg again, "
                "or in MATLAB run Python out of process."
            ) from error
        if isinstance(error, FileNotFoundError | IsADirectoryError | PermissionError):
            place = f"{path.name} in {path.absolute().parent}"
            is_denied = isinstance(error, PermissionError) and not os.path.isdir(path)  # noqa: PTH112
            advice = "close it where it is open, and check your rights" if is_denied else ""
            raise FileError(
                f"Cannot read {place} ({error.strerror}); {advice or 'check the path'}."
            ) from error
        raise FileError(
            f"{path.name} is cut short, damaged or not {kind} ({detail}); save or copy it again."
        ) from error


@contextmanager
def quietly() -> Iterator[None]:
    """Hides a parser's warnings. The filters are global, so threads take turns."""
    with _WARNING_FILTERS, warnings.catch_warnings(action="ignore"):
        yield
