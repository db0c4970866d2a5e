"""`python -m pydcg.bridge`: the toolbox's call in a process of its own."""

import gc
import os

from pydcg.bridge import call

if __name__ == "__main__":
    gc.freeze()  # Collecting garbage among the imported modules takes a tenth of a short run.
    call(os.environ["PYDCG_BRIDGE_FOLDER"], by_interface=False)
