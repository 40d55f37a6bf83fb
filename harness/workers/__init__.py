"""Tasks on local processes or on Dask, and their progress."""
