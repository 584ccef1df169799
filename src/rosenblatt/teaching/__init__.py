"""Step tables and the experiments behind the lessons."""
