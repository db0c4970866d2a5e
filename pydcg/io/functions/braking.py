"""The step function of the braking monitor."""

from pydcg._core.errors import InputError
from pydcg.braking import CLASSES, Classifier
from pydcg.braking.events import RELEASE
from pydcg.braking.features import LEAST_SHARE, rate_span
from pydcg.braking.monitor import FORGETTING, MOST_ROUGH, ROUGH_WEIGHT, ROUNDING, WITHIN_DRIVER
from pydcg.io.functions.source import StepFunction


def monitor_function(model: Classifier) -> StepFunction:
    """It decides as `model.monitor().step` does, with numbers for the intentions."""
    monitor = model.monitor()
    if model.features != "motion":
        raise InputError(
            "A classifier on the entropy features has no step function: their number of modes and "
            "siftings changes with each event. Train it with the features motion."
        )
    (rest, onset), size, ts = model.trigger_, model.size_, model.ts_
    span = rate_span(size, ts)
    classes = ", ".join(f"{k} {name}" for k, name in enumerate(CLASSES[: model.classes], 1))
    return StepFunction(
        purpose="Tell one driver's braking intention from the pedal.",
        ts=ts,
        inputs={
            "pedal": [
                "Travel, voltage or pressure, in the unit of the signal that it learnt from.",
                f"It rests at {rest:.4g}, and an event begins above {rest + onset:.4g}.",
            ]
        },
        outputs={
            "intention": [
                f"{classes}, or -1 unknown, for one sample, {(size - 1) * ts:.6g} s after an "
                "event began. At all other samples it is 0."
            ],
            "outside": [
                "True at an unknown event, which is unlike all that the model learnt, and at a "
                "skipped sample."
            ],
        },
        templates=["monitor"],
        sizes={
            "size": size,
            "span": span,
            "rates": size - span,
            "habits": monitor.habits.size,
            "classes": model.classes,
        },
        constants={
            "rest": rest,
            "pressed": rest + onset,
            "released": rest + RELEASE * onset,
            "rateTime": span * ts,
            "leastShare": LEAST_SHARE,
            "projection": model.projection_,
            "centres": model.centres_,
            "radii": model.radii_ + ROUNDING,
            "roughness": model.roughness_,
            "roughWeight": ROUGH_WEIGHT,
            "mostRough": MOST_ROUGH,
            "spread": model.spread_,
            "habits": monitor.habits[:, None],
            "offsets": monitor.offsets,
            "withinDriver": WITHIN_DRIVER,
            "forgetting": FORGETTING,
        },
    )
