"""The window and the command line."""

import os

# Groundplan uses no BLAS, and starting its threads delays every launch.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
