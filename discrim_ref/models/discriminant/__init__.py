"""Linear, quadratic and regularised discriminant analysis."""
