"""MathAll's pipeline: from image-and-text problems to items of text, sketch and speech.

notebooks/interactive/build_trimodal.ipynb runs it, and docs/maths.md describes it.
"""
