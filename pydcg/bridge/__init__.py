"""The Python end of the MATLAB toolbox: one request file in, one reply file out."""

import contextlib
import inspect
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from pydcg._core import arguments
from pydcg._core.errors import Error, InputError, MissingExtraError
from pydcg._core.version import __version__
from pydcg.api.exporting import check_batch
from pydcg.api.matlab import toolbox_folder
from pydcg.api.matlab.values import from_matlab, read_request, write_reply
from pydcg.api.tpms import BUILTIN
from pydcg.bridge.verbs import VERBS

PROTOCOL = 1  # The version of the request's layout. `exchange.m` sends the same number.
_CLASHING = ("h5py",)  # A second HDF5 library in MATLAB's own process can crash it.


def call(folder: str, by_interface: bool = True) -> None:
    """Answer `request.mat` in the folder with `reply.mat`, which holds a result or an error.

    Inside MATLAB's own process, a call that needs a library which cannot load there raises instead.
    The toolbox then repeats it in a process of its own.
    """
    reply_path = Path(folder, "reply.mat").absolute()
    is_inside_matlab = by_interface and Path(folder, "inProcess").exists()
    with (
        warnings.catch_warnings(record=True) as caught,
        _blocking_imports(_CLASHING * is_inside_matlab),
    ):
        warnings.simplefilter("always", UserWarning)
        try:
            result = _answer(read_request(Path(folder, "request.mat")))
            notes = [_notice(warning.message) for warning in caught]
            write_reply(reply_path, {"result": result, "warnings": notes or None})
        except (Error, MemoryError) as error:
            if is_inside_matlab and isinstance(error, MissingExtraError):
                raise
            write_reply(reply_path, {"failure": _notice(error), "warnings": None})


@contextlib.contextmanager
def _blocking_imports(modules: Sequence[str]) -> Iterator[None]:
    """Makes importing these modules fail, unless they are loaded already."""
    blocked: dict[str, Any] = {name: None for name in modules if name not in sys.modules}
    sys.modules.update(blocked)
    try:
        yield
    finally:
        for name in blocked:
            sys.modules.pop(name, None)


def _notice(problem: Any) -> dict[str, str]:
    return {"identifier": f"pydcg:{type(problem).__name__}", "message": str(problem)}


def _answer(request: dict[str, Any]) -> Any:
    if request.get("protocol") != PROTOCOL:
        raise InputError(
            f"This toolbox does not belong to pydcg {__version__}; "
            f"put {toolbox_folder()} on the path instead."
        )
    verb = VERBS[arguments.choice(request.get("verb"), "function", VERBS)]
    given = from_matlab(request.get("args"))
    with contextlib.chdir(request.get("workingFolder") or "."):
        bound = _bind(verb, given if isinstance(given, list) else [])
        if verb is VERBS["generate"]:  # the reply is one MAT file
            check_batch(bound)
        return verb(**bound)


def _bind(verb: Callable[..., Any], given: list[Any]) -> dict[str, Any]:
    """MATLAB's arguments as the verb's keywords.

    Some values come first, and then pairs of a name and a value. The name `velRes` stands for
    `vel_res`, and the value `[]` leaves an option at its default.
    """
    parameters = inspect.signature(verb).parameters
    required = [name for name, p in parameters.items() if p.default is p.empty]
    options = {name.replace("_", ""): name for name in parameters if name not in required}

    def option(value: Any) -> str | None:
        return options.get(value.lower().replace("_", "")) if isinstance(value, str) else None

    # Beyond the required values, one more may be text: a TPM's name, a category or a format.
    leading = len(required)
    if next(iter(parameters), "") == "tpm" and given and isinstance(given[0], str):
        leading = max(leading, int(given[0] in BUILTIN))  # The TPM days has an option's name.
    while leading < len(given) and not option(given[leading]):
        starts_pairs = leading > 0 and (len(given) - leading) % 2 == 0
        if isinstance(given[leading], str) and (leading > len(required) or starts_pairs):
            break
        leading += 1
    bound = dict(zip(parameters, given[:leading], strict=False))
    pairs = given[leading:]
    if len(bound) < leading or len(pairs) % 2 or any(bound.get(n) is None for n in required):
        needs = f"{', '.join(required)} and then " if required else ""
        raise InputError(f"Give {needs}options as pairs of a name and a value.")
    for name, value in zip(pairs[::2], pairs[1::2], strict=True):
        bound[option(name) or arguments.choice(name, "option", options.values())] = value
    if python_only := {"executor", "progress"} & bound.keys():
        raise InputError(f"The option {python_only.pop()} exists in Python only.")
    return {name: value for name, value in bound.items() if value is not None}
