"""What a TPM knows beyond the thesis, as fields of `analysisInfo`."""

from typing import Any

import numpy as np

from pydcg._core import arguments
from pydcg._core.arrays import Floats
from pydcg.io import mat
from pydcg.measures.cloud import Cloud
from pydcg.measures.extremes import EXTREMES
from pydcg.model.pooled_driving import PooledDriving
from pydcg.model.tally import Tally
from pydcg.model.terrain import LEVEL_ROAD, SPEED_CLASSES, Terrain
from pydcg.model.tpm import TPM
from pydcg.sampling.chain import Chain

EXTRA_FIELDS = (
    "extremes",
    "gradeCounts",
    "gradeBySpeed",
    "limitCounts",
    "speedCloud",
    "stopCounts",
)
_LEVELS = np.array([LEVEL_ROAD, 0, LEVEL_ROAD, 0])


def extras_to_fields(tpm: TPM) -> dict[str, Any]:
    """The fields; empty where the trips had no such data."""
    fields: dict[str, Any] = dict.fromkeys(EXTRA_FIELDS) | {"extremes": tpm.extremes}
    if tpm.pooled is not None:
        cloud, fields["stopCounts"] = tpm.pooled
        fields["speedCloud"] = np.column_stack(cloud)
    if tpm.terrain is not None:
        moves, by_speed = tpm.terrain
        fields["gradeCounts"] = np.column_stack([moves.chain().moves - _LEVELS, moves.counts])
        fields["gradeBySpeed"] = by_speed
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
    """The TPM's attributes that these fields hold."""

    def table(name: str, *shape: int) -> Floats | None:
        if mat.is_empty(info.get(name)):
            return None
        values = arguments.numbers(info[name], name).reshape(shape)
        if not (np.abs(values) < 1e15).all() or (values[..., -1] < 0).any():
            raise ValueError(name)
        return values

    extras: dict[str, Any] = {"extremes": table("extremes", len(EXTREMES))}
    if (by_speed := table("gradeBySpeed", SPEED_CLASSES, 3)) is not None:
        extras["terrain"] = _terrain(table("gradeCounts", -1, 5), by_speed)
    if (rows := table("limitCounts", -1, 6)) is not None:
        groups = {int(limit): rows[rows[:, 0] == limit] for limit in np.unique(rows[:, 0])}
        extras["by_limit"] = {
            limit: _tally(own[:, 1:5], own[:, 5]) for limit, own in groups.items()
        }
    if (points := table("speedCloud", -1, 3)) is not None:
        stops = table("stopCounts", -1, 1)
        if points[:, 0].min() < 0 or points[:, 2].min() == 0:
            raise ValueError("speedCloud")
        counts = np.zeros(0) if stops is None else stops.ravel()
        extras["pooled"] = PooledDriving(Cloud(*points.T.copy()), counts)
    return extras


def _terrain(rows: Floats | None, by_speed: Floats) -> Terrain:
    if rows is None or np.abs(rows[:, :4]).max() >= LEVEL_ROAD or rows[:, 4].min() <= 0:
        raise ValueError("gradeCounts")
    if by_speed[:, 0].min() < 0 or not by_speed[:, 0].any():
        raise ValueError("gradeBySpeed")
    return Terrain(_tally(rows[:, :4] + _LEVELS, rows[:, 4]), by_speed)


def _tally(moves: Floats, counts: Floats) -> Tally:
    return Tally.of_chain(Chain.from_moves(moves.astype(np.int32), counts))
