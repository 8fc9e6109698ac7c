import os

# Tests already run in one process per core. More threads would only wait for each other, which
# makes GPT-2 several times slower. This must be set before NumPy and PyTorch are imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")
