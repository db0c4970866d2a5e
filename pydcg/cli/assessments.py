"""Commands that judge cycles and logs."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from pydcg._core.options import changed, options_of, refuse_unused
from pydcg.api import assessing, exporting, reading, roads, tpms
from pydcg.api.sources import driving
from pydcg.cli import terminal
from pydcg.cli.options import Force, Plot, Sources, offering, table_flag, taken_by

_IN_DETAIL = 5  # With more traces than this, each gets only one row.


@offering(assessing.compare)
def compare(sources: Sources, plot: Plot = None, force: Force = False, **options: Any) -> None:
    """Show how far cycles, such as WLTC, lie from the driving behind a TPM."""
    terminal.keep_existing([plot], force, sources)
    tpm = tpms.load_tpm(options.pop("tpm"))
    results = assessing.compare(sources, tpm, **options)
    for result in results if len(results) <= _IN_DETAIL else ():
        terminal.say(result.name)
        terminal.table(assessing.TABLE_HEADERS, result.validation.table())
        terminal.say()
    rows = [
        (
            name,
            f"{sum(checks[v].inside for v in checks.variables)} of {len(checks.variables)}",
            safd,
        )
        for name, checks, safd in results
    ]
    terminal.table(["Trace", "Representative variables in band", f"{tpm.safd_name} [%]"], rows)
    if plot is not None:
        from pydcg.api.pictures import views

        views.save(views.percentiles([result.validation for result in results]), plot)


@offering(assessing.fidelity)
def fidelity(
    cycles: Annotated[
        str, typer.Argument(help="Saved cycles or a standard cycle; or other logs, or a TPM.")
    ],
    reference: Annotated[list[str], typer.Argument(help="The measured logs, or one TPM.")],
    table: Annotated[Path | None, table_flag("Also write a .csv or .xlsx.")] = None,
    plot: Plot = None,
    force: Force = False,
    **options: Any,
) -> None:
    """Set cycles beside the trips, or two fleets side by side, and say what agrees."""
    terminal.keep_existing([table, plot], force, [cycles, *reference])
    rows = assessing.fidelity(cycles, reference, **options)
    terminal.table(rows.headers, rows.table())
    terminal.say(rows.conditions)
    terminal.say(rows.verdict)
    if table is not None:
        named = [(*row, rows.vehicle_name) for row in rows.table()]
        exporting.write_rows(table, (*rows.headers, "Vehicle"), named)
    if plot is not None:
        from pydcg.api.pictures import views

        views.save(views.fidelity(rows), plot)


@offering(assessing.check_realism, measured=options_of(roads.check_road)["measured"])
def check(
    sources: Sources,
    rde: Annotated[bool, Option("--rde", help="Check the RDE trip rules, not realism.")] = False,
    road: Annotated[
        str | None, Option(metavar="FILE", help="Check that they kept to this road, not realism.")
    ] = None,
    **options: Any,
) -> None:
    """Check cycles for realism, for the RDE rules, or against a road. Exits with 3 if one fails."""
    logs = taken_by(reading.read_traces, options)
    asked = {k: v for k, v in changed(assessing.check_realism, options).items() if k not in logs}
    measured, checker = options["measured"], assessing.check_realism
    if road is not None:
        refuse_unused(["rde"] * rde + ["vehicle"] * ("vehicle" in asked), "The road sets the rules")
        checker = roads.check_road
        asked = {name: tpms.load_tpm(tpm) for name, tpm in asked.items()}
        asked["road"] = roads.read_road(road)
        asked["measured"] = not driving.are_cycles(sources) if measured is None else measured
    elif measured is not None:
        refuse_unused(["measured"], "There is no road to check against")
    elif rde:
        refuse_unused(asked, "The RDE rules are the same for all")
        checker = assessing.check_rde
    lists = [checker(trace, **asked) for trace in reading.read_traces(sources, **logs)]
    for number, checklist in enumerate(lists, 1):
        terminal.say(f"{number}. {checklist.name}: {'passed' if checklist.passed else 'FAILED'}")
        if len(lists) == 1 or not checklist.passed:
            terminal.table(assessing.RULE_HEADERS, checklist.table())
    raise typer.Exit(0 if all(checklist.passed for checklist in lists) else 3)


@offering(assessing.fuel_analysis)
def fuel(
    sources: Sources,
    tables: Annotated[
        Path | None,
        table_flag("Write FILE_classes, _driving and _engine (.csv, .xlsx)."),
    ] = None,
    plot: Plot = None,
    force: Force = False,
    **options: Any,
) -> None:
    """Analyse logged fuel by class of driving, speed and acceleration, and engine state."""
    names = ("classes", "driving", "engine")
    files = [tables.with_stem(f"{tables.stem}_{name}") for name in names] if tables else []
    terminal.keep_existing([*files, plot], force, sources)
    use = assessing.fuel_analysis(sources, **options)
    terminal.table(assessing.CLASS_HEADERS, use.classes.tolist())
    contents = [dict(zip(assessing.CLASS_HEADERS, use.classes.T, strict=True))]
    contents += [one.columns() for one in (use.driving, use.engine) if one is not None]
    for file, columns in zip(files, contents, strict=False):
        exporting.write_table(file, columns)
    if plot is not None:
        from pydcg.api.pictures import fuel_view, views

        views.save(fuel_view(use), plot)
