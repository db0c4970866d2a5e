"""Commands on one representative cycle, and on fuel."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from pydcg import api
from pydcg.cli import options, summaries, terminal
from pydcg.formats.exports import planned_files, write_table
from pydcg.formats.files import as_path
from pydcg.formats.tpm_sources import is_tpm_like
from pydcg.model.fuel_use import CLASS_HEADERS

_REPRESENT = options.defaults(api.representative_cycle)
_Classes = Annotated[str, Option(help="Classes of micro-trips; auto chooses by silhouette.")]


def represent(
    sources: Annotated[list[str], Argument(help="Logs, or for markov one TPM.")],
    output: options.Output = Path("cycle.mat"),
    format: options.Format = None,
    plot: options.Plot = None,
    duration: options.Duration = _REPRESENT["duration"],
    method: Annotated[str, Option(help="markov or microtrip.")] = _REPRESENT["method"],
    classes: _Classes = str(_REPRESENT["classes"]),
    seed: options.Seed = None,
    speed: options.Speed = None,
    time: options.Time = None,
    unit: options.Unit = None,
    ts: options.Ts = None,
    force: options.Force = False,
) -> None:
    """Make the one cycle that best matches the trips' SAFD."""
    terminal.keep_existing([*planned_files(as_path(output), format, 1)[1], plot], force)
    is_tpm = len(sources) == 1 and is_tpm_like(sources[0])
    trips = api.load_tpm(sources[0]) if is_tpm else api.read_trips(sources, speed, time, unit, ts)
    cycle = api.representative_cycle(trips, duration or 0, method, seed, classes)
    api.export(cycle, output, format)
    if plot is not None:
        api.plot(cycle, plot)
    summaries.show_cycles([cycle])
    terminal.say(f"SAFD difference {api.safd_difference(cycle, trips):.2g} %")
    terminal.say(f"Wrote {output} (seed {cycle.settings['seed']})")


def fuel(
    sources: options.Sources,
    tables: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write FILE_classes, _driving and _engine (.csv, .xlsx)."),
    ] = None,
    plot: options.Plot = None,
    classes: _Classes = str(_REPRESENT["classes"]),
    speed: options.Speed = None,
    time: options.Time = None,
    unit: options.Unit = None,
    ts: options.Ts = None,
    force: options.Force = False,
) -> None:
    """Analyse logged fuel by class of driving, speed and acceleration, and engine state."""
    names = ("classes", "driving", "engine")
    files = [tables.with_stem(f"{tables.stem}_{name}") for name in names] if tables else []
    terminal.keep_existing([*files, plot], force)
    use = api.fuel_analysis(api.read_trips(sources, speed, time, unit, ts), classes)
    terminal.table(CLASS_HEADERS, use.classes.tolist())
    contents = [dict(zip(CLASS_HEADERS, use.classes.T, strict=True))]
    contents += [one.columns() for one in (use.driving, use.engine) if one is not None]
    for file, columns in zip(files, contents, strict=False):
        write_table(file, columns)
    if plot is not None:
        from pydcg.figures import views
        from pydcg.figures.fuel import fuel_view

        views.save(fuel_view(use), plot)
