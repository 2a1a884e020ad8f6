"""From a reasoning benchmark to a paper."""
