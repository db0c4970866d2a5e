"""The step function of a soft sensor."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pydcg.estimation import SoftSensor
from pydcg.estimation.activity import SIZE_CAP
from pydcg.io.functions.source import StepFunction, inside

_PARTS = {"best": {"filters", "kernel"}, "paper": {"paper", "kernel"}, "plain": {"plain"}}


def sensor_function(model: SoftSensor) -> StepFunction:
    """It estimates as `model.tracker().step` does, and does not learn online."""
    model._check_fitted()
    shares = model._filter_shares()
    networks, domain, parts = model.networks_, model.domain_, set(_PARTS[model.variant])
    width, targets = model.input_scale_.shape[1], model.target_scale_.shape[1]
    sizes = {"width": width, "targets": targets, "lags": shares.size, "hidden": model.hidden}
    sizes |= {"networks": len(networks), "units": len(networks) * model.hidden}
    sizes["means"] = model.activity_.usual.size
    constants: dict[str, Any] = {
        "inputCentre": model.input_scale_[0],
        "inputSpread": model.input_scale_[1],
        "ranges": domain.ranges._asdict(),
        "activity": model.activity_._asdict() | {"cap": SIZE_CAP * model.activity_.high},
        "intoHidden": np.hstack([network.into_hidden for network in networks]),
        "gain": np.hstack([network.gain for network in networks]),
        "intoEstimates": _into_estimates(model),
    }
    if shares.size:
        constants["shares"] = np.repeat(shares[:, None], width, axis=1)
    if len(domain.centres):
        parts.add("centres")
        sizes["centres"] = len(domain.centres)
        constants |= {"centres": domain.centres, "radius": domain.radius}
    if model.kpca_ is not None:
        sizes["landmarks"] = len(model.kpca_.landmarks)
        constants |= model.kpca_._asdict()
    units = model.units or ()
    given = _signals("input", model.inputs, units[:width], width)
    return StepFunction(
        purpose="Estimate signals that are not measured from ones that are.",
        ts=model.ts,
        inputs={
            "inputs": [
                f"A row or column of {width}:",
                *(f"{a} {inside(*b)}" for a, *b in zip(given, *domain.ranges, strict=True)),
            ]
        },
        outputs={
            "estimates": [
                f"1-by-{targets}:",
                *_signals("target", model.targets, units[width:], targets),
            ],
            "outside": [
                "True where the sample, or how the inputs have moved in the last seconds, is "
                "outside what the model learnt, so that the estimates may be far off. A skipped "
                "sample sets it, and gives NaN."
            ],
        },
        templates=["sensor", "ranges"],
        sizes=sizes,
        constants=constants,
        parts=frozenset(parts),
    )


def _into_estimates(model: SoftSensor) -> Any:
    """From all networks' hidden units, and a 1, to their mean output in the targets' units."""
    layers = np.array([network.into_output for network in model.networks_])
    centre, spread = model.target_scale_
    weights = layers[:, :-1].reshape(-1, centre.size) / len(layers)
    return np.vstack([spread * weights, centre + spread * layers[:, -1].mean(axis=0)])


def _signals(role: str, names: Sequence[str], units: Sequence[str], count: int) -> list[str]:
    if len(names) != count:
        names = [f"{role} {number} of the training" for number in range(1, count + 1)]
    stated = [f" [{unit}]" for unit in units]
    if len(units) != count:
        stated = [", in the training data's unit"] * count
    return [f"({k}) {a}{b}." for k, (a, b) in enumerate(zip(names, stated, strict=True), 1)]
