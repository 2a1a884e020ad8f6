"""Reading failures: labels, failure patterns and widgets."""
