"""From a reply's text to a verdict: first what was answered, then whether that is right.

Reading has four stages: thinking.py cuts the reply down to its own answer, cues.py collects the
candidates, stance.py discards some, and extraction.py chooses by the table in rules.py.
choice.py, value.py and phrase.py know what an answer of each kind looks like.
"""

from helpers.scoring.answer_keys import options_of
from helpers.scoring.rules import RULES
from helpers.scoring.verdict import STATUSES, Verdict, find_answer, is_right, score_reply

__all__ = ["RULES", "STATUSES", "Verdict", "find_answer", "is_right", "options_of", "score_reply"]
