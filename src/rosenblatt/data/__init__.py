"""Tables, LIBSVM files, columns to features, and model files."""
