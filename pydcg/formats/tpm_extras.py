"""What a TPM knows beyond the thesis, as fields of `analysisInfo`."""

from typing import Any

import numpy as np

from pydcg import arguments
from pydcg.arrays import Floats
from pydcg.formats import mat
from pydcg.measures.extremes import EXTREMES
from pydcg.model.chain import Chain
from pydcg.model.tally import Tally
from pydcg.model.terrain import GRADE_BINS, LAGS, Terrain
from pydcg.model.tpm import TPM

EXTRA_FIELDS = ("extremes", "gradeCounts", "gradeChanges", "limitCounts")


def extras_to_fields(tpm: TPM) -> dict[str, Any]:
    """The fields; empty where the trips had no such data."""
    fields: dict[str, Any] = dict.fromkeys(EXTRA_FIELDS) | {"extremes": tpm.extremes}
    if tpm.terrain is not None:
        classes, bins = np.divmod(tpm.terrain.cells.keys.astype(np.int64), GRADE_BINS)
        counts = tpm.terrain.cells.counts
        fields["gradeCounts"] = np.column_stack([classes, bins - GRADE_BINS // 2, counts])
        fields["gradeChanges"] = tpm.terrain.changes
    if tpm.by_limit:
        fields["limitCounts"] = np.vstack(
            [
                np.column_stack(
                    [np.full(tally.keys.size, limit), tally.chain().moves, tally.counts]
                )
                for limit, tally in tpm.by_limit.items()
            ]
        )
    return fields


def extras_from_fields(info: dict[str, Any]) -> dict[str, Any]:
    """The TPM's attributes `extremes`, `terrain` and `by_limit`."""

    def table(name: str, *shape: int) -> Floats | None:
        if mat.is_empty(info.get(name)):
            return None
        values = arguments.numbers(info[name], name).reshape(shape)
        if not (np.abs(values) < 1e15).all() or (values[..., -1] < 0).any():
            raise ValueError(name)
        return values

    extras: dict[str, Any] = {"extremes": table("extremes", len(EXTREMES))}
    cells, changes = table("gradeCounts", -1, 3), table("gradeChanges", LAGS.size, 2)
    if cells is not None and changes is not None:
        keys = cells[:, 0].clip(0, 100) * GRADE_BINS + cells[:, 1].clip(-1e4, 1e4) + GRADE_BINS // 2
        extras["terrain"] = Terrain(Tally(keys.astype(np.uint64), cells[:, 2]), changes)
    if (rows := table("limitCounts", -1, 6)) is not None:
        groups = {int(limit): rows[rows[:, 0] == limit] for limit in np.unique(rows[:, 0])}
        extras["by_limit"] = {
            limit: Tally.of_chain(Chain.from_moves(own[:, 1:5].astype(np.int32), own[:, 5]))
            for limit, own in groups.items()
        }
    return extras
