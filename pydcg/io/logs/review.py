"""What the accounts of a whole source come to: errors, warnings, and open questions."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pydcg._core.errors import ChoiceError, InputError, warn
from pydcg.cleaning.account import Account
from pydcg.io.logs.options import AS_STATED, ReadingOptions

_NOTABLE_LOSS = 0.05  # A source that loses more than this share of its distance gets a warning.
_MOST_NAMED = 20  # Further sources with the same warning are only counted.
_COARSE = 3.5  # Samples that are further apart hide much of the braking [s].


class Question(NamedTuple):
    """What the files of one layout leave open.

    Answer it for these files alone with `columns={file: {option: answer} for file in files}`.

    Attributes:
        text: The first file's error.
        option: The option that answers it, and `answers` its possible values, if they are known.
        top_speeds: The highest speed [km/h] in these files with each answer that decides it.
    """

    layout: tuple[str, ...]
    text: str
    option: str
    answers: tuple[str, ...]
    top_speeds: dict[str, float]
    files: list[str]


def questions(accounts: Sequence[Account]) -> list[Question]:
    """The open questions, once for each layout of header."""
    found: dict[object, Question] = {}
    for account in accounts:
        if isinstance(error := account.error, ChoiceError):
            new = Question(account.layout, str(error), error.option, error.candidates, {}, [])
            question = found.setdefault((account.layout, error.option, error.candidates), new)
            question.files.append(account.source)
            for answer, top in error.top_speeds.items():
                question.top_speeds[answer] = max(top, question.top_speeds.get(answer, 0.0))
    return list(found.values())


def check_accounts(accounts: Sequence[Account], options: ReadingOptions = AS_STATED) -> None:
    """Raise where no trip came out, or an option fits no file. Warn of what deserves a look."""
    total = Account.total(accounts)
    errors = [account.error for account in accounts if account.error is not None]
    if errors and not total.trips and not total.unselected:
        raise next((error for error in errors if isinstance(error, ChoiceError)), errors[0])
    check_options(accounts, options)
    if total.trips:
        for message in (*_left_out(accounts), *notes(accounts), *_losses(accounts)):
            warn(message)
        for message in _mixed_loggers([one for one in accounts if one.trips], options):
            warn(message)
        return
    origin = accounts[0].source if len(accounts) == 1 else "the source"
    cause = total.losses or ("the speed is always zero" if accounts else "it is empty")
    advice = "give a recording of driving"
    if total.dropped:
        advice = "to keep brief or slow driving, give rules='min_duration=0,min_speed=0'"
    raise InputError(f"No trip is left in {origin} ({cause}); {advice}.")


def check_options(accounts: Sequence[Account], options: ReadingOptions) -> None:
    """Refuse an option that fits no file, as it is probably misspelt."""
    used = {option for account in accounts for option in account.used}
    for account in accounts:
        for option, error in account.lacking.items():
            if option not in used:
                raise error
    for pattern in options.columns or ():
        if pattern != "*" and f"columns {pattern}" not in used:
            raise InputError(f"No file matches {pattern!r} in columns; check the pattern.")
    if options.labels and "labels" not in used:
        raise InputError(f"No file's path ends in {options.labels!r}; check the pattern in labels.")
    total = Account.total(accounts)
    if total.unselected and not total.trips:
        reason = " ".join(notes(accounts)[:1]) or "Widen it, or check its spelling."
        raise InputError(f"where selects none of the {total.unselected} trips. {reason}")


def notes(accounts: Sequence[Account]) -> list[str]:
    """What the accounts ask the caller to look at, each once."""
    found = list(dict.fromkeys(note for account in accounts for note in account.notes))
    if more := found[_MOST_NAMED:]:
        found[_MOST_NAMED:] = [f"There are {len(more)} more notes; see the accounts."]
    if copies := [account for account in accounts if account.copy_of]:
        others = f" So are {len(copies) - 1} more files." if copies[1:] else ""
        found.append(f"{copies[0]}.{others}")
    return found


def _left_out(accounts: Sequence[Account]) -> Iterator[str]:
    for question in questions(accounts):
        others = question.files[1:]
        also = f" The same holds for {listed(others)}." if others else ""
        yield f"Left out. {question.text}{also}"
    for account in accounts:
        if account.error is not None and not isinstance(account.error, ChoiceError):
            yield f"Left out. {account.error}"


def _losses(accounts: Sequence[Account]) -> Iterator[str]:
    lossy = [one for one in accounts if one.lost_km > _NOTABLE_LOSS * (one.km + one.lost_km)]
    lossy = sorted((one for one in lossy if not one.unselected), key=lambda one: -one.lost_km)
    for one in lossy[:_MOST_NAMED]:
        total = one.km + one.lost_km
        yield f"{one.source}: {one.lost_km:.2f} of {total:.2f} km were dropped ({one.losses})."
    if others := lossy[_MOST_NAMED:]:
        km = sum(one.lost_km for one in others)
        yield f"{len(others)} more sources lost over 5 %, {km:.2f} km in all; see the accounts."


def _mixed_loggers(read: Sequence[Account], options: ReadingOptions) -> Iterator[str]:
    """Warnings where an option for some files changes the others, or some are much coarser."""
    for option in ("speed", "time", "ts"):
        others = [one.source for one in read if f"overruled {option}" in one.used]
        if others and any(f"needed {option}" in one.used for one in read):
            yield (
                f"Some files need {option}, and it also changed how {listed(others)} were read; to "
                f"give it for some only, use columns='PATTERN: {option}={vars(options)[option]}'."
            )
    coarse = [one for one in read if one.mapping and one.step > max(_COARSE, options.ts or 0)]
    if coarse and len(coarse) < len(read):
        share = sum(one.km for one in coarse) / sum(one.km for one in read)
        step, names = max(one.step for one in coarse), listed([one.source for one in coarse])
        yield (
            f"{share:.0%} of the distance was sampled only about every {step:.2g} s, and shows "
            f"less braking than the rest; consider leaving out {names}."
        )


def listed(names: Sequence[str]) -> str:
    """The first few names, for a message."""
    more = len(names) - 5
    return ", ".join(names[:5]) + f" and {more} more" * (more > 0)
