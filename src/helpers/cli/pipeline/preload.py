"""What most notebooks import. It is loaded once, and each kernel is forked with it in place."""

import gc
import os
from importlib import import_module

os.environ.setdefault("MPLBACKEND", "module://matplotlib_inline.backend_inline")
for module in (
    "ipykernel.kernelapp",
    "ipykernel.debugger",
    "matplotlib.backends.backend_agg",
    "matplotlib.backends.backend_pdf",
    "pandas.io.formats.html",
    "pyarrow.parquet",
    "pydantic.main",
    "scipy.stats",
    "seaborn",
    "statsmodels.genmod.generalized_linear_model",
    "statsmodels.stats.multitest",
    "statsmodels.stats.proportion",
    "yaml",
    "helpers.book",
):
    import_module(module)
gc.freeze()
