"""Options, each declared once, as `name: Annotated[type, Option(...)] = default`.

A verb's checks and docstring, the command's flags, the app's fields and MATLAB's help are all
made from that declaration.
"""

import dataclasses
import functools
import inspect
import math
import textwrap
from collections.abc import Callable, Collection, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Any, Self, TypeVar

from pydcg._core import arguments
from pydcg._core.errors import Error, InputError

Result = TypeVar("Result")
REQUIRED = inspect.Parameter.empty


@dataclass(frozen=True)
class Kind:
    """Values that `parse` checks, or without it any value. On a command line they are `typed`."""

    parse: Callable[[Any], Any] | None = None
    typed: Any = str

    def checked(self, value: Any, name: str) -> Any:
        """The value in the form that the logic takes, or an error that calls it `name`."""
        return value if self.parse is None else self.parse(value)

    @property
    def allowed(self) -> str:
        """The allowed values, in words."""
        return ""


class Number(Kind):
    """A number from `low` to `high`."""

    def __init__(self, low: float, high: float = math.inf, typed: type = float) -> None:
        super().__init__(typed=typed)
        self.low, self.high = low, high

    def checked(self, value: Any, name: str) -> Any:
        return arguments.number(value, name, self.low, self.high)

    @property
    def allowed(self) -> str:
        if self.high >= arguments.MAX_SEED:
            return f"From {self.low:g}"
        return f"From {self.low:g} to {self.high:.10g}"


class Whole(Number):
    """A whole number from `low` to `high`."""

    def __init__(self, low: int, high: int) -> None:
        super().__init__(low, high, int)

    def checked(self, value: Any, name: str) -> Any:
        return arguments.whole(value, name, int(self.low), int(self.high))


class Choice(Kind):
    """One of some words, in any letter case. `spellings` maps other words to those."""

    def __init__(self, words: Collection[str], spellings: Mapping[str, str] | None = None) -> None:
        super().__init__()
        self.words = tuple(words)
        self._spellings = {other.lower(): word for other, word in (spellings or {}).items()}

    def checked(self, value: Any, name: str) -> Any:
        return arguments.choice(self._spellings.get(str(value).lower(), value), name, self.words)

    @property
    def allowed(self) -> str:
        return f"One of {', '.join(self.words)}"


class Flag(Kind):
    """Yes or no; MATLAB gives 1 or 0."""

    def __init__(self) -> None:
        super().__init__(typed=bool)

    def checked(self, value: Any, name: str) -> Any:
        return bool(arguments.whole(value, name, 0, 1))


@dataclass(frozen=True)
class Option:
    """What an argument is for, and what it takes.

    Attributes:
        help: Whole sentences.
        label: What a form calls it; by default its name.
        topic: The heading under which the command and the app show it.
        example: A value as it is typed, for an option that takes text of its own form.
        python_only: Whether its values exist in Python alone.
        name, default: Taken from where the option is declared.
    """

    help: str
    kind: Kind = Kind()
    unit: str = ""
    _: KW_ONLY
    label: str = ""
    topic: str = ""
    example: str = ""
    python_only: bool = False
    name: str = ""
    default: Any = REQUIRED

    def checked(self, value: Any, called: str = "") -> Any:
        """The value, checked. An error calls the option `called`, or by its name."""
        if value is self.default:
            return value
        try:
            return self.kind.checked(value, (called or self.name) + self._bracketed_unit)
        except Error as error:
            error.options = (self.name, *error.options)
            raise

    @property
    def description(self) -> str:
        """The help, with the allowed values and the unit."""
        values = (self.kind.allowed + self._bracketed_unit).strip()
        example = f" As text: {self.example}" if self.example else ""
        return self.help + (f" {values}." if values else "") + example

    @property
    def _bracketed_unit(self) -> str:
        return f" [{self.unit}]" if self.unit else ""


@dataclass(frozen=True)
class Group:
    """Options that travel together. Each field declares one, and a verb takes them one by one."""

    @classmethod
    def checked(cls, **given: Any) -> Self:
        """The group from a caller's arguments. Those left out keep their defaults."""
        declared = options_of(cls)
        return cls(**{name: declared[name].checked(value) for name, value in given.items()})

    def changed(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        return changed(type(self), vars(self))

    def refuse(self, names: Collection[str], reason: str) -> None:
        """Refuse those of these options that were changed, as they would have no effect."""
        refuse_unused([name for name in self.changed() if name in names], reason)


def refuse_unused(names: Collection[str], reason: str) -> None:
    """No option is ignored: raise if there are any that would be."""
    if names:
        raise InputError(f"{reason}; leave out {' and '.join(names)}.", options=names)


def options_of(function: Callable[..., Any]) -> dict[str, Option]:
    """The options of a verb or a group, in order."""
    declared: dict[str, Option] | None = vars(function).get("options")
    return _of_class(function) if declared is None else declared


@functools.cache
def _of_class(cls: Any) -> dict[str, Option]:
    return _declared(inspect.signature(cls))


def _declared(signature: inspect.Signature) -> dict[str, Option]:
    return {
        name: dataclasses.replace(p.annotation.__metadata__[0], name=name, default=p.default)
        for name, p in signature.parameters.items()
    }


def changed(function: Callable[..., Any], values: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the values that are options of a verb or a group, and not their defaults."""
    return {
        name: values[name]
        for name, option in options_of(function).items()
        if name in values and values[name] != option.default
    }


def verb(function: Callable[..., Result]) -> Callable[..., Result]:
    """A public function whose arguments are checked and documented as they are declared.

    Callers give the options of a `Group` parameter one by one, and the function gets the group.
    """
    own = inspect.signature(function)
    groups: dict[str, type[Group]] = {}
    parameters: list[inspect.Parameter] = []
    for parameter in own.parameters.values():
        if isinstance(parameter.annotation, type) and issubclass(parameter.annotation, Group):
            groups[parameter.name] = parameter.annotation
            members = inspect.signature(parameter.annotation).parameters.values()
            parameters += [one.replace(kind=max(one.kind, parameter.kind)) for one in members]
        else:
            parameters.append(parameter)
    signature = own.replace(parameters=sorted(parameters, key=lambda one: one.kind))
    declared = _declared(signature)

    @functools.wraps(function)
    def checking(*values: Any, **named: Any) -> Result:
        try:
            bound = signature.bind(*values, **named).arguments
        except TypeError as error:
            raise TypeError(f"{function.__name__}() {error}") from None
        given = {name: declared[name].checked(value) for name, value in bound.items()}
        for name, group in groups.items():
            given[name] = group(**{k: given.pop(k) for k in options_of(group) if k in given})
        return function(**given)

    # `help` would print each declaration in full, so the shown signature has the bare types.
    bare = [
        one.replace(annotation=one.annotation.__origin__) for one in signature.parameters.values()
    ]
    vars(checking).update(__signature__=signature.replace(parameters=bare), options=declared)
    checking.__doc__ = documented(checking)
    return checking


def documented(function: Callable[..., Any]) -> str:
    """The docstring, with a section on the declared arguments before any other section."""
    lines = (
        textwrap.fill(
            f"{one.name}: {one.description}", 96, initial_indent="    ", subsequent_indent=8 * " "
        )
        for one in options_of(function).values()
    )
    paragraphs = (inspect.getdoc(function) or "").split("\n\n")
    is_section = [text.partition("\n")[0].endswith(":") for text in paragraphs]
    paragraphs.insert([*is_section, True].index(True), "\n".join(["Args:", *lines]))
    return "\n\n".join(paragraphs)


Seed = Annotated[
    int | None,
    Option(
        "The same seed gives the same result. Without one, a new one is drawn.",
        Whole(0, arguments.MAX_SEED),
    ),
]
