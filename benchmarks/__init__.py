"""Side-by-side timings. `make bench` runs them all; `make bench ONLY=linear` runs one file."""
