"""Making a benchmark: generators, curation and tri-modal items."""
