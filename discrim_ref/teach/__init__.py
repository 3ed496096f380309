"""For learners: worked calculations, pictures and the report."""
