"""The built-in TPMs: one for each category, and `days`. `NOTICE` credits their data."""

from functools import cache
from pathlib import Path

from pydcg.io.thesis.tpm_file import read_tpm
from pydcg.measures.categories import CATEGORIES, SPELLINGS
from pydcg.model.tpm import TPM

FOLDER = Path(__file__).parent
DAYS = "days"
BUILTIN = (*CATEGORIES, DAYS)


def builtin_name(text: str) -> str | None:
    """The built-in TPM that a text names, in pydcg's or the thesis's way."""
    spellings = {key.lower(): name for key, name in SPELLINGS.items()} | {DAYS: DAYS}
    return spellings.get(text.strip().lower())


@cache
def builtin_tpm(name: str) -> TPM:
    """A built-in TPM, read once."""
    return read_tpm(FOLDER / f"{name}.mat")
