"""The inner loops, and the only code that imports Numba."""
