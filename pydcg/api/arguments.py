"""Arguments that verbs of several topics take."""

import os
from collections.abc import Sequence
from concurrent.futures import Executor
from pathlib import Path
from typing import Annotated, Any

from pydcg._core import arguments
from pydcg._core.options import Choice, Kind, Option, Whole, refuse_unused
from pydcg._core.parallel import usable_cores
from pydcg.cycles.cycle import Cycle
from pydcg.io.builtin.tpms import BUILTIN
from pydcg.io.exports.tables import table_path as table_path
from pydcg.io.files import as_path
from pydcg.io.files import picture_path as picture_path
from pydcg.io.thesis.cycles_file import as_cycles
from pydcg.measures.categories import CATEGORIES, SPELLINGS
from pydcg.model.tpm import TPM

DEFAULT_TPM = "all"


def _class_count(classes: Any) -> int | str:
    if isinstance(classes, str) and classes.lower() == "auto":
        return "auto"
    is_digits = isinstance(classes, str) and classes.isdecimal()
    return arguments.whole(float(classes) if is_digits else classes, "classes", 2, 50)


Source = Annotated[
    Any,
    Option(
        "Measured driving: a file, folder or glob pattern; a table, inputData, a Trip or a vector "
        "of km/h; or a list of these."
    ),
]
WholeDriving = Annotated[
    Any, Option("Cycles, or any measured driving. Nothing is split at stops or trimmed.")
]
Cycles = Annotated[list[Cycle], Option("One or several cycles, or their file.", Kind(as_cycles))]
AnyTpm = Annotated[
    TPM | str | os.PathLike[str],
    Option(f"A TPM, its .mat file, or one of the built-in {', '.join(BUILTIN)}.", label="TPM"),
]
OutputFile = Annotated[
    Path, Option("The file to write. An existing one is replaced.", Kind(as_path))
]
Picture = Annotated[
    Path | None, Option("Also draw it in this .png, .svg or .pdf file.", Kind(picture_path))
]
Workers = Annotated[int | None, Option("Threads; by default one for each core.", Whole(1, 1024))]
Classes = Annotated[
    int | str,
    Option(
        "The number of classes of micro-trips, from 2 to 50; auto chooses it by silhouette.",
        Kind(_class_count),
    ),
]
_LIMITS = Kind(lambda pair: tuple(arguments.vector(pair, "Limits").tolist()), tuple[float, float])

Category = Annotated[
    str,
    Option(
        "Which trips to keep: short, medium and long go by distance, and urban, mixed and freeway "
        "by speed.",
        Choice(CATEGORIES, SPELLINGS),
    ),
]
DistanceLimits = Annotated[
    Sequence[float] | None,
    Option("Keep trips over the first and up to the second distance.", _LIMITS, "km"),
]
VelocityLimits = Annotated[
    Sequence[float] | None,
    Option("The same for the mean velocity while moving.", _LIMITS, "km/h"),
]


def thread_count(workers: int | None, executor: Executor | None) -> int:
    """The number of threads to generate on."""
    if executor is not None and workers is not None:
        refuse_unused(["workers"], "An executor or a cluster has its own workers")
    return workers or usable_cores()
