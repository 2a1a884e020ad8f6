"""The public benchmarks, one source a file. Each registers its names as a plug-in would."""
