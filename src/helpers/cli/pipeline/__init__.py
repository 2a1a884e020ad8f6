"""Running the notebooks through papermill, and only those that are out of date."""
