"""A command's flags: those of its verbs, made from their declarations, and its own."""

import dataclasses
import inspect
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer
from rich.markup import escape

from pydcg._core.options import REQUIRED, Option, options_of
from pydcg.api.arguments import picture_path, table_path
from pydcg.api.generating import generate

Command = TypeVar("Command", bound=Callable[..., None])


def offering(
    *verbs: Callable[..., Any], without: Collection[str] = (), **renamed: Option
) -> Callable[[Command], Command]:
    """Give a command a flag for each option of these verbs. It gets them in its `**options`.

    Options of one name share a flag. One that means something else needs a name in `renamed`.
    """

    def add_flags(command: Command) -> Command:
        signature = inspect.signature(command)
        own = {name: p for name, p in signature.parameters.items() if p.kind != p.VAR_KEYWORD}
        declared = [option for verb in verbs for option in options_of(verb).values()]
        declared += [dataclasses.replace(option, name=name) for name, option in renamed.items()]
        for option in declared:
            if not (option.python_only or option.default is REQUIRED or option.name in without):
                own.setdefault(option.name, _flag(option))
        vars(command)["__signature__"] = signature.replace(parameters=list(own.values()))
        command.__annotations__ = {name: p.annotation for name, p in own.items()}
        return command

    return add_flags


def _flag(option: Option) -> inspect.Parameter:
    names = [f"-{option.name}"] if len(option.name) == 1 else []
    flag = typer.Option(
        *names, help=escape(option.description), rich_help_panel=option.topic or None
    )
    return inspect.Parameter(
        option.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=option.default,
        annotation=Annotated[option.kind.typed | None, flag],
    )


def taken_by(verb: Callable[..., Any], options: Mapping[str, Any]) -> dict[str, Any]:
    """Those of a command's options that belong to one of its verbs."""
    return {name: value for name, value in options.items() if name in options_of(verb)}


def _file_flag(help: str, checked: Callable[[Path], Path]) -> Any:
    """A flag for one more output, whose suffix is checked before any work is done."""
    return typer.Option(metavar="FILE", help=help, callback=lambda path: path and checked(path))


def table_flag(help: str) -> Any:
    """The flag that names a .csv or .xlsx file to write."""
    return _file_flag(help, table_path)


_TPM = options_of(generate)["tpm"]
DEFAULT_TPM = _TPM.default
TpmName = Annotated[str, typer.Argument(help=_TPM.help)]
Sources = Annotated[list[str], typer.Argument(help="Files, folders or glob patterns.")]
Output = Annotated[Path, typer.Option("--output", "-o", help="The file to write.")]
Plot = Annotated[Path | None, _file_flag("Also draw a .png, .svg or .pdf.", picture_path)]
Force = Annotated[bool, typer.Option("--force", help="Replace existing files.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Work on this Dask cluster.")
]
