"""All behaviour. Imports no Textual and nothing of vocion_tui."""

import os

# Our matrices are small, and numpy's threads would spend longer waiting than multiplying.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
