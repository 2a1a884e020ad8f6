"""From a reply's text to a verdict: first what was answered, then whether that is right."""

from helpers.scoring.verdict import STATUSES, Verdict, find_answer, is_right, score_reply

__all__ = ["STATUSES", "Verdict", "find_answer", "is_right", "score_reply"]
