"""Draw the guides' pictures again, and show what their code prints."""

import contextlib
import shutil
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from pages import PAGES, ROOT, pictures, run_python

for page in filter(pictures, PAGES):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        shutil.copytree(ROOT / "fixtures", "fixtures")
        print(page.name, run_python(page), sep="\n")
        for name in pictures(page):
            shutil.copy(name, page.parent)
