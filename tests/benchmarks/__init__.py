"""The benchmarks behind `./run bench`; docs/performance.md gives their method."""
