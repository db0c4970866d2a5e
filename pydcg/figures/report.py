"""One self-contained HTML page on a TPM and its cycles."""

from collections.abc import Callable, Sequence
from html import escape
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from pydcg._core.errors import InputError
from pydcg._core.markup import html_table
from pydcg._core.snippets import python_call
from pydcg._core.version import __version__
from pydcg.assessment.cycle_table import cycle_table_of
from pydcg.assessment.demand import Energy, energy_of
from pydcg.assessment.driving import Driving
from pydcg.assessment.fidelity import FIDELITY_HEADERS, Fidelity
from pydcg.assessment.fidelity.quantities import WHEEL_ENERGY
from pydcg.assessment.per_trip import PERCENTILES
from pydcg.assessment.summary import summary_line
from pydcg.cycles.cycle import Cycle, settings_of, validated_on
from pydcg.cycles.validation import TABLE_HEADERS
from pydcg.figures import views
from pydcg.io.builtin.standards import TITLES, standard
from pydcg.io.files import replacing
from pydcg.io.logs.recordings import as_recording
from pydcg.measures.fuel import FuelModel
from pydcg.model.tpm import TPM
from pydcg.trips.trip import Trip
from pydcg.trips.vehicle import Vehicle

_LISTED = 50  # The table of cycles has a row for at most this many.
_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1f2937; max-width: 56rem; margin: 2rem auto;
       padding: 0 1rem }
h1 { margin-bottom: 0 } h2 { margin-top: 2.2rem; border-bottom: 2px solid #0072b2 }
table { border-collapse: collapse; width: 100%; font-size: 14px;
        font-variant-numeric: tabular-nums }
th, td { padding: .2rem .6rem; border-bottom: 1px solid #e5e7eb; vertical-align: top }
figure { margin: 1.2rem 0; break-inside: avoid } img { width: 100% }
figcaption, .quiet { color: #6b7280; font-size: 14px }
.wide { overflow-x: auto } .wide table { font-size: 12px } .wide td { padding: .15rem .3rem }
pre { background: #f3f4f6; padding: .7rem; white-space: pre-wrap }
"""


def write_report(
    tpm: TPM, cycles: Sequence[Cycle], driving: Driving, fidelity: Fidelity, path: Path
) -> None:
    """Write the page. It names no file and no place. `driving` is the cycles with their vehicle."""
    first, traces = cycles[0], driving.trips
    method = str(first.settings.get("method"))
    is_other_vehicle = traces[0].vehicle != tpm.vehicle
    energy = energy_of(driving, FuelModel(), PERCENTILES)
    chosen = [(k, ", ".join(tpm.representative(k)), k == method) for k in tpm.selections]
    parts = [
        f"<h1>Driving cycles: {escape(tpm.name)}</h1>",
        f'<p class="quiet">{len(cycles):,} from the TPM {escape(first.tpm_name)}, '
        f"by pydcg {__version__}</p>",
        "<h2>Measured driving</h2>",
        html_table([], tpm.summary().items()),
        _figure(lambda: views.coverage(tpm), "The states that the trips visited."),
        "<h2>Cycles</h2>",
        f"<p>{escape(summary_line(cycles, traces, tpm, _only_vehicle(driving)))}</p>",
        _settings(cycles),
        _summaries(cycles, energy),
        _figure(lambda: views.together(cycles), "The cycles together.") if len(cycles) > 1 else "",
        _figure(lambda: views.trace(first), "Cycle 1."),
        _percentiles(energy) if driving.sample.measured else "",
        "<h2>Fidelity</h2>",
        *(f"<p>{escape(line)}</p>" for line in fidelity.verdict.splitlines()),
        _figure(lambda: views.fidelity(fidelity), "The cycles' errors against all the trips."),
        html_table(FIDELITY_HEADERS, fidelity.table()),
        f'<p class="quiet">{escape(fidelity.conditions)}</p>',
        _beside_standards(traces[0], tpm) if len(cycles) == 1 else "",
        "<h2>Validation</h2>",
        f"<p>{escape(validated_on(cycles))}</p>",
        _figure(lambda: views.validation(cycles, tpm), "Where each cycle lies among the trips."),
        _figure(lambda: views.safd(cycles, tpm), "Speed-acceleration frequency distributions."),
        "<h3>Cycle 1, variable by variable</h3>" if first.validation else "",
        html_table(TABLE_HEADERS, first.validation.table(is_other_vehicle))
        if first.validation
        else "",
        "<h2>Representative variables</h2>",
        html_table(["Method", "Variables", "Used for these cycles"], chosen),
        _figure(
            lambda: views.dendrogram(tpm, method),
            f"Clusters; the chosen are bold. {views.unused_selection('dendrogram', method)}",
        ),
        _figure(
            lambda: views.regression(tpm, method),
            f"The model of mean tractive force. {views.unused_selection('regression', method)}",
        ),
    ]
    page = (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>Driving cycles: {escape(tpm.name)}</title><style>{_STYLE}</style>"
        + "\n".join(parts)
        + "</html>"
    )
    with replacing(path) as stream:
        stream.write(page.encode("utf-8", "replace"))


def _only_vehicle(driving: Driving) -> Vehicle | None:
    vehicles = {trace.vehicle for trace in driving.trips}
    return vehicles.pop() if len(vehicles) == 1 else None


def _summaries(cycles: Sequence[Cycle], energy: Energy) -> str:
    """Each cycle at a glance. Its energy is the page's vehicle's, and not the TPM's MTF."""
    summaries = [cycle.summary() for cycle in cycles]
    labels = [label for label in summaries[0] if not label.startswith("MTF")]
    values = np.array([[summary[label] for label in labels] for summary in summaries])
    wheel, km = energy.each["wheel"], np.maximum(energy.each["distance"], 1e-9)
    listed = np.column_stack([values, 1000 * wheel / km])[:_LISTED].tolist()
    rows: list[list[object]] = [[number, *row] for number, row in enumerate(listed, 1)]
    if len(cycles) > 1:
        label = "Mean" if len(cycles) <= _LISTED else f"Mean of all {len(cycles):,}"
        rows.append([label, *values.mean(axis=0), 1000 * wheel.sum() / km.sum()])
    return html_table(["Cycle", *labels, WHEEL_ENERGY], rows) + _vehicle_note(energy)


def _percentiles(energy: Energy) -> str:
    table = energy.percentile_table(["distance", "wheel", "battery", "peak_power", "power_300s"])
    note = _vehicle_note(energy, energy.basis)
    return f"<h2>Energy and power of a trip</h2>{html_table(*table)}{note}"


def _vehicle_note(energy: Energy, more: str = "") -> str:
    return f'<p class="quiet">{escape(f"Vehicle: {energy.vehicle_name}. {more}")}</p>'


def _settings(cycles: Sequence[Cycle]) -> str:
    settings = settings_of(cycles)
    if settings is None:
        return html_table([], [(name, str(value)) for name, value in cycles[0].settings.items()])
    call = python_call("generate", ["tpm"], settings)
    return (
        f"<p>These settings and this seed give the same cycles again:</p><pre>{escape(call)}</pre>"
    )


def _beside_standards(trace: Trip, tpm: TPM) -> str:
    standards = [as_recording(standard(name)) for name in TITLES]
    table = html_table(*cycle_table_of(trace, tpm, standards, trace.vehicle))
    return f'<h2>Beside the trips and the standard cycles</h2><div class="wide">{table}</div>'


def _figure(draw: Callable[[], Figure], caption: str) -> str:
    """The figure, or nothing where the TPM or the cycles lack what it shows."""
    try:
        address = views.data_url(draw())
    except InputError:
        return ""
    return (
        f'<figure><img src="{address}" alt="{caption}"><figcaption>{caption}</figcaption></figure>'
    )
