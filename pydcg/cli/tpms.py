"""Commands that make and describe TPMs."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from pydcg import api, arguments
from pydcg.cli import options, summaries, terminal
from pydcg.formats import mat
from pydcg.formats.cycles_file import is_cycles
from pydcg.formats.files import as_path
from pydcg.formats.tpm_sources import is_tpm_like
from pydcg.measures.categories import CATEGORIES
from pydcg.parallel import cluster
from pydcg.synthesis.validation import LIMIT

_FIT = options.defaults(api.fit)
_MERGE = options.defaults(api.merge)
_Name = Annotated[str | None, Option(help="The name that cycles record.")]
_Limits = tuple[float, float] | None


def fit(
    sources: options.Sources,
    output: options.Output = Path("tpm.mat"),
    category: Annotated[str, Option(help=f"One of {', '.join(CATEGORIES)}.")] = _FIT["category"],
    distance_limits: Annotated[
        _Limits, Option(metavar="LOW HIGH", help="Keep trips of these distances, in km.")
    ] = None,
    velocity_limits: Annotated[
        _Limits, Option(metavar="LOW HIGH", help="Keep trips of these moving speeds, in km/h.")
    ] = None,
    vel_res: Annotated[float, Option(help="Velocity resolution in km/h.")] = _FIT["vel_res"],
    acc_res: Annotated[float, Option(help="Acceleration resolution in m/s².")] = _FIT["acc_res"],
    name: _Name = None,
    speed: options.Speed = None,
    time: options.Time = None,
    unit: options.Unit = None,
    ts: options.Ts = None,
    verbose: Annotated[bool, Option("--verbose", "-v", help="Account for each file.")] = False,
    scheduler: options.Scheduler = None,
    force: options.Force = False,
) -> None:
    """Fit a TPM on measured trips."""
    terminal.keep_existing([output], force)
    with cluster(scheduler) as executor, terminal.progress_bar("Reading") as progress:
        tpm = api.fit(
            sources,
            category,
            vel_res,
            acc_res,
            executor,
            distance_limits=distance_limits,
            velocity_limits=velocity_limits,
            name=name,
            speed=speed,
            time=time,
            unit=unit,
            ts=ts,
            progress=progress,
        )
    api.save_tpm(tpm, output)
    summaries.show_accounts(tpm.accounts, verbose)
    summaries.show_tpm(tpm)
    terminal.say(f"Wrote {output}")


def merge(
    tpms: Annotated[list[str], Argument(help="TPMs that share a grid.")],
    output: options.Output = Path("tpm.mat"),
    name: _Name = _MERGE["name"],
    force: options.Force = False,
) -> None:
    """Merge TPMs into the one that all their trips would give."""
    terminal.keep_existing([output], force)
    tpm = api.merge(tpms, str(name))
    api.save_tpm(tpm, output)
    summaries.show_tpm(tpm)
    terminal.say(f"Wrote {output}")


def info(
    source: Annotated[
        str | None, Argument(help="A TPM, cycles or logs. Without it, list the built-in TPMs.")
    ] = None,
    limit: options.Limit = LIMIT,
    speed: options.Speed = None,
    time: options.Time = None,
    unit: options.Unit = None,
    ts: options.Ts = None,
) -> None:
    """Describe a TPM, a file of cycles, or the trips in logs."""
    if source is None:
        tpms = [api.load_tpm(name) for name in CATEGORIES]
        rows = [(str(tpm.category), tpm.trip_count, tpm.duration) for tpm in tpms]
        terminal.table(["Built-in TPM", "Trips", "Median duration [s]"], rows)
        return
    is_mat = source.lower().endswith(".mat") and as_path(source).is_file()
    if is_tpm_like(source):
        tpm = api.load_tpm(source)
        summaries.show_tpm(tpm)
        summaries.show_bands(tpm, arguments.number(limit, "limit", 0, 100))
    elif is_mat and any(map(is_cycles, mat.read_mat(as_path(source)).values())):
        summaries.show_cycles(api.load_cycles(source))
    else:
        summaries.show_accounts(api.read_trips(source, speed, time, unit, ts).accounts, each=True)
