"""Array operations and linear solvers, on NumPy and SciPy alone."""
