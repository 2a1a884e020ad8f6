"""Reading failures one by one and counting them: what the explorer and 13_error_analysis share."""
