"""`python -m benchmarks NAME` prints each figure beside its peer and its target."""
