"""Asking models, over an endpoint or locally, and keeping every reply."""
