"""Write each MATLAB function's list of options, and the toolbox's tab completion.

Both come from the options' declarations. Run this after changing one; a test says when it is due.
"""

import json
import re
import textwrap
from pathlib import Path

from pydcg._core.options import REQUIRED, Choice, Flag, Number, Option, Whole
from pydcg.api.matlab import signals
from pydcg.bridge.verbs import VERBS
from pydcg.io.builtin.tpms import BUILTIN
from pydcg.io.files import as_path

TOOLBOX = Path(__file__).parents[1] / "matlab"
_BLOCK = re.compile(r"^%   Options, as name-value pairs:\n(?:%     .*\n)*%\n", re.MULTILINE)
_ASCII = str.maketrans({"²": "^2", "₂": "2", "–": "-", "−": "-", "×": "x", "`": "", "°": "deg"})

# The functions that are written in MATLAB, and so have no verb to declare their options.
_OWN_OPTIONS = {
    "plot": [signals.options["cycles"], Option("The axes to draw in.", name="ax", default=None)],
    "setup": [Option("The path of a Python program.", name="python", default=None)],
    "toSimulink": [
        signals.options["cycles"],
        Option(
            "The form of the outputs.",
            Choice(("struct", "timeseries", "dataset")),
            name="form",
            default="struct",
        ),
        Option("The Drive Cycle Source block for the speed.", name="block", default=None),
        Option("The From Workspace block for the grade.", name="grade_block", default=None),
        Option("The speed's name in the base workspace.", name="variable", default="pydcgCycle"),
        signals.options["ts"],
    ],
}


def camel_case(name):
    return re.sub(r"_(.)", lambda found: found[1].upper(), name)


def help_block(options):
    width = max(len(camel_case(option.name)) for option in options) + 4
    lines = ["%   Options, as name-value pairs:"]
    for option in options:
        default = "" if option.default is None else f" Default: {shown(option.default)}."
        lines += textwrap.wrap(
            option.description.translate(_ASCII) + default,
            100,
            initial_indent="%     " + f"'{camel_case(option.name)}'".ljust(width),
            subsequent_indent="%     " + " " * width,
            break_on_hyphens=False,
        )
    return "\n".join([*lines, "%\n"])


def shown(value):
    if isinstance(value, tuple):
        return ", ".join(map(shown, value))
    if isinstance(value, bool):
        return str(value).lower()
    return f"'{value}'" if isinstance(value, str) else f"{value:g}"


def choices(words):
    return "choices={" + ",".join(f"'{word}'" for word in words) + "}"


def completion(option):
    entry = {
        "name": camel_case(option.name),
        "kind": "required" if option.default is REQUIRED else "namevalue",
        "purpose": option.help.translate(_ASCII),
    }
    kind = option.kind
    if isinstance(kind, Choice):
        entry["type"] = ["char", choices(kind.words)]
    elif isinstance(kind, Number):
        entry["type"] = ["numeric", "scalar", *["integer"] * isinstance(kind, Whole)]
    elif isinstance(kind, Flag):
        entry["type"] = ["logical", "scalar"]
    elif option.name == "tpm":
        entry["type"] = [["struct"], ["char", choices(BUILTIN)], ["file=*.mat"]]
    elif kind.parse is as_path:
        entry["type"] = ["file"]
    return entry


def signatures(options, source):
    """The leading arguments that the help's calls show, then every other option by its name."""
    name = re.search(r"^%(\w+)", source, re.MULTILINE)[1]
    calls = re.findall(rf"PYDCG\.{name}\(([^')]*)\)", source)
    leading = max(1 if call.startswith("{") else len(call.split(",")) for call in calls or [""])
    entries = [completion(option) for option in options]
    required = [entry for entry in entries if entry["kind"] == "required"]
    ordered = [entry | {"kind": "ordered"} for entry in entries[len(required) : leading]]
    return {"inputs": [*required, *ordered, *entries[len(required) + len(ordered) :]]}


def contents():
    """What each of the toolbox's files must hold."""
    files, table = {}, {"_schemaVersion": "1.0.0"}
    for file in sorted((TOOLBOX / "+pydcg").glob("*.m")):
        source = file.read_text("utf-8")
        called = re.search(r"callPython\('(\w+)', varargin", source)
        if called and hasattr(VERBS[called[1]], "options"):
            options = [one for one in VERBS[called[1]].options.values() if not one.python_only]
        elif not (options := _OWN_OPTIONS.get(file.stem)):
            continue
        table[f"pydcg.{file.stem}"] = signatures(options, source)
        source = _BLOCK.sub("", source)
        optional = [option for option in options if option.default is not REQUIRED]
        if optional and "varargin" in source:
            place = re.search(r"^%   (Example|See also)", source, re.MULTILINE).start()
            source = source[:place] + help_block(optional) + source[place:]
        files[file] = source
    files[TOOLBOX / "resources/functionSignatures.json"] = json.dumps(table, indent=1) + "\n"
    return files


if __name__ == "__main__":
    for path, text in contents().items():
        path.write_text(text, "utf-8", newline="\n")
