"""Why no cycle was found, in the user's words."""

from collections import Counter
from collections.abc import Sequence

from pydcg._core.errors import NoCycleError
from pydcg.sampling.task import NoPathError

_NAMED = 3  # A failure names this many of the targets that were missed most often.


def no_cycle(missed: Counter[str], advice: str, error: NoPathError | None = None) -> NoCycleError:
    """The error, from what finished cycles `missed`, or else from the sampler's own `error`."""
    if missed or error is None:
        names = [name for name, _ in missed.most_common(_NAMED)]
        return NoCycleError(f"No cycle was found that meets {_listed(names)}; {advice}.", (*names,))
    return explained(error, advice)


def explained(error: NoPathError, advice: str = "") -> NoCycleError:
    """A sampler's failure. Without any try, its bans leave no way, and need no `advice`."""
    names = error.names
    if error.tries == 0:
        text = f"The limits on {', '.join(names)} leave no way to drive off and stop; loosen them."
    elif error.shares:
        pairs = zip(names, error.shares, strict=True)
        met = ", ".join(f"{name} (met by {100 * share:.2g} %)" for name, share in pairs)
        text = (
            f"None of {error.tries:,} cycles was valid, mostly because of {met}; "
            f"use the sampler search, or {advice}."
        )
    else:
        text = f"No cycle was found that meets {_listed(names)}; {advice}."
    return NoCycleError(text, names)


def _listed(names: Sequence[str]) -> str:
    if len(names) > 1:
        return f"{', '.join(names[:-1])} and {names[-1]} together"
    return names[0] if names else "the request"
