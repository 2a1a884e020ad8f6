"""The tables and figures of the paper: what goes to figures/paper/."""
