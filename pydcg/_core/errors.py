"""Errors that a user can cause, and warnings. Each message says what to do."""

import importlib
import inspect
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import ModuleType

_collected: ContextVar[list[str] | None] = ContextVar("warnings", default=None)


class Error(Exception):
    """Base of every error that a user can cause.

    Attributes:
        options: The names of the options that it is about, so that a form can point to them.
    """

    def __init__(self, message: str = "", *, options: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.options = tuple(options)


class InputError(Error, ValueError):
    """An argument or a data set cannot be used as it is."""


class ChoiceError(InputError):
    """A log leaves a choice open. `option` is the one to give, and `candidates` its values.

    `top_speeds` has the highest speed [km/h] that each candidate would give, where it decides that.
    """

    def __init__(
        self,
        message: str,
        option: str = "",
        candidates: tuple[str, ...] = (),
        top_speeds: dict[str, float] | None = None,
    ) -> None:
        super().__init__(message, options=[option] if option else [])
        self.option = option
        self.candidates = candidates
        self.top_speeds = top_speeds or {}


class FileError(Error):
    """A file cannot be read or written."""


class NoCycleError(Error):
    """The sampler used up its work without a valid cycle. `variables` names what blocked it."""

    def __init__(self, message: str, variables: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.variables = variables


class MissingExtraError(Error):
    """A feature needs a package that is not installed."""


class DataWarning(UserWarning):
    """The result stands, but something about the data deserves a look."""


class FewTripsWarning(DataWarning):
    """There are too few trips for a certain selection of variables."""


def warn(message: str, category: type[Warning] = DataWarning) -> None:
    """Warn at the caller's own line, however deep in pydcg the cause lies."""
    if (collected := _collected.get()) is not None:
        collected.append(message)
        return
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__name__", "").startswith("pydcg."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


@contextmanager
def collecting_warnings() -> Iterator[list[str]]:
    """This thread's warnings go into a list. Python's own filters would act on every thread."""
    messages: list[str] = []
    token = _collected.set(messages)
    try:
        yield messages
    finally:
        _collected.reset(token)


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f"This needs the package {module.partition('.')[0]}: in the pydcg checkout, "
            f'run pip install ".[{extra}]".'
        ) from error
