"""The text of a step function: its head, its help, its code and its numbers."""

import re
import string
import textwrap
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from pydcg._core.errors import InputError
from pydcg._core.ranges import NO_LIMIT
from pydcg._core.version import __version__

_WIDTH = 80
_EMPTY_COMMENT = "    %"
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,62}")
_KEYWORDS = (
    "break case catch classdef continue else elseif end for function global if otherwise parfor "
    "persistent return spmd switch try while"
)
_PART = re.compile(r"^ *%< (\w+)\n(.*?)^ *%> \1\n", re.MULTILINE | re.DOTALL)
_WORD = re.compile(r"(?<![\w.])[A-Za-z]\w*")
_IN_ASCII = str.maketrans({"²": "^2", "³": "^3", "°": "deg", "µ": "u", "·": "*", "ß": "ss"})


@dataclass(frozen=True)
class StepFunction:
    """What makes one model's function.

    Attributes:
        inputs, outputs: Each argument's name, and the paragraphs of its help.
        templates: The code after `start`. Lines between `%< part` and `%> part` are optional.
        sizes: What each `$name` in them stands for. Code generation needs sizes spelled out.
        constants: The fields of the struct `model` that the code reads. A vector becomes a row.
        parts: The optional parts to keep.
    """

    purpose: str
    ts: float
    inputs: Mapping[str, Sequence[str]]
    outputs: Mapping[str, Sequence[str]]
    templates: Sequence[str]
    sizes: Mapping[str, int]
    constants: Mapping[str, Any]
    parts: frozenset[str] = frozenset()

    def source(self, name: str) -> str:
        """The whole file, for a function of this name."""
        folder, files = Path(__file__).parent / "templates", ["start", *self.templates]
        whole = "".join((folder / f"{one}.txt").read_text("ascii") for one in files)
        kept = _PART.sub(lambda part: part[2] if part[1] in self.parts else "", whole)
        code = string.Template(kept).substitute(self.sizes, arguments=len(self.inputs) + 1)
        _check_name(name, code)
        outputs, inputs = ", ".join(self.outputs), ", ".join(self.inputs)
        head = [f"function [{outputs}] =", f"{name}({inputs}, restart)"]
        joint = " " if len(" ".join(head)) <= _WIDTH else " ...\n    "
        lines = [joint.join(head), *self._help(name, outputs, inputs), "    %#codegen", "", code]
        lines += ["function model = trainedModel()", *_assignments("model", self.constants), "end"]
        return "\n".join(lines) + "\n"

    def _help(self, name: str, outputs: str, inputs: str) -> Iterator[str]:
        call = f"[{outputs}] = {name}({inputs})".upper()
        yield from _comment(f"{name.upper()} {self.purpose}", 1, 3)
        yield from _comment(f"{call} takes one sample.")
        yield from _comment(f"Sample time: {self.ts:.10g} s. Call it once for each sample.")
        for heading, described in (("Inputs:", self.inputs), ("Outputs:", self.outputs)):
            yield from (_EMPTY_COMMENT, *_comment(heading))
            for argument, (first, *others) in described.items():
                yield from _comment(f"{argument.upper()}: {first}", 5, 7)
                for paragraph in others:
                    yield from _comment(paragraph, 7, 9)
        for paragraph in (
            "A sample with NaN or Inf is skipped, and the state stays as it is.",
            f"To reset the state, pass true as one more input, RESTART, with the first sample of "
            f'a new run, or type "clear {name}". The state is persistent, so one copy of this '
            "file follows one run at a time.",
            f"Written by pydcg {__version__} for a MATLAB Function block. It needs no Python.",
        ):
            yield from (_EMPTY_COMMENT, *_comment(paragraph))


def inside(low: float, high: float, step: float) -> str:
    """One signal's ranges, for the help."""
    steps = f", in steps of up to {step:.4g}" if step < NO_LIMIT else ""
    return f"Inside: {low:.4g} to {high:.4g}{steps}."


def _check_name(name: str, code: str) -> None:
    if not _NAME.fullmatch(name):
        raise InputError(
            f"{name!r} cannot name a MATLAB function; begin the file's name with a letter, and "
            "use at most 63 letters, digits and underscores."
        )
    if name in _KEYWORDS.split() or name in _WORD.findall(re.sub(r"%.*|'\w+'", "", code)):
        raise InputError(
            f"MATLAB or the function's own code uses the name {name}; "
            f"choose another, such as {name}Step.m."
        )


def _comment(text: str, indent: int = 3, hanging: int = 3) -> list[str]:
    """Comment lines in ASCII. No line break in a user's name can end the comment."""
    letters = unicodedata.normalize("NFKD", " ".join(text.split()).translate(_IN_ASCII))
    plain = re.sub(r"[^ -~]", "?", "".join(c for c in letters if not unicodedata.combining(c)))
    # MATLAB's tools read "%#" as a directive.
    return textwrap.wrap(
        plain.replace("%#", "% #"),
        _WIDTH,
        initial_indent=_EMPTY_COMMENT + " " * indent,
        subsequent_indent=_EMPTY_COMMENT + " " * hanging,
        break_on_hyphens=False,
    )


def _continued(code: str, start: str) -> list[str]:
    """One row of numbers, on as many lines as it takes."""
    *lines, last = textwrap.wrap(
        code,
        _WIDTH - len(" ..."),
        initial_indent=start,
        subsequent_indent=" " * len(start),
        break_long_words=False,
        break_on_hyphens=False,
    )
    return [*(f"{line} ..." for line in lines), last]


def _assignments(target: str, value: Any) -> Iterator[str]:
    """Statements that give `target` the value, to the last bit."""
    if isinstance(value, Mapping):
        for name, field in value.items():
            yield from _assignments(f"{target}.{name}", field)
        return
    rows = np.atleast_2d(np.asarray(value, np.float64))
    if rows.size == 1:
        yield f"    {target} = {rows.item()!r};"
        return
    opening = f"    {target} = ["
    for number, row in enumerate(rows.tolist(), 1):
        start = opening if number == 1 else " " * len(opening)
        text = ", ".join(map(repr, row)) + ("];" if number == len(rows) else "")
        yield from _continued(text, start)
