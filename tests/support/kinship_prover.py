"""Builds a family graph from an item's text alone, and reads relations off it."""

import re
from itertools import count, pairwise

KIN = {
    "parent": ["father", "mother", "父亲", "母亲"],
    "child": ["son", "daughter", "儿子", "女儿"],
    "sibling": ["brother", "sister", "兄弟", "姐妹"],
    "spouse": ["husband", "wife", "丈夫", "妻子"],
}
STEP = {word: (kin, "mf"[at % 2]) for kin, words in KIN.items() for at, word in enumerate(words)}
WORD = "|".join(STEP)
# Each term as the ways of spelling it out from the speaker.
TERMS = {
    **{word: word for word in STEP},
    "grandfather": "parent father",
    "grandmother": "parent mother",
    "grandson": "child son",
    "granddaughter": "child daughter",
    "uncle": "parent brother",
    "aunt": "parent sister",
    "nephew": "sibling son",
    "niece": "sibling daughter",
    "cousin": "parent sibling child",
    "father-in-law": "spouse father",
    "mother-in-law": "spouse mother",
    "son-in-law": "child husband",
    "daughter-in-law": "child wife",
    "brother-in-law": "spouse brother/sibling husband",
    "sister-in-law": "spouse sister/sibling wife",
    "祖父": "father father",
    "祖母": "father mother",
    "外祖父": "mother father",
    "外祖母": "mother mother",
    "孙子": "son son",
    "孙女": "son daughter",
    "外孙": "daughter son",
    "外孙女": "daughter daughter",
    "叔伯": "father brother",
    "姑姑": "father sister",
    "舅舅": "mother brother",
    "姨妈": "mother sister",
    "侄子": "brother son",
    "侄女": "brother daughter",
    "外甥": "sister son",
    "外甥女": "sister daughter",
    "堂兄弟": "father brother son",
    "堂姐妹": "father brother daughter",
    "表兄弟": "mother sibling son/father sister son",
    "表姐妹": "mother sibling daughter/father sister daughter",
    "公公": "husband father",
    "婆婆": "husband mother",
    "岳父": "wife father",
    "岳母": "wife mother",
    "女婿": "child husband",
    "儿媳": "child wife",
    "姐夫或妹夫": "sibling husband",
    "嫂子或弟媳": "sibling wife",
    "夫家兄弟": "husband brother",
    "夫家姐妹": "husband sister",
    "妻子的兄弟": "wife brother",
    "妻子的姐妹": "wife sister",
}


def links(text):
    """(a, word, b) for each "a is the word of b" that the text states."""
    if photo := re.search(r'of (\w+), (\w+) says, "That is my (.*?)\."', text):
        shown, speaker, chain = photo.groups()
    elif photo := re.search(r"(\w+)指着(\w+)的照片说：“这是我的(.*?)。", text):
        speaker, shown, chain = photo.groups()
    if photo:
        words = re.findall(WORD, chain)
        people = [speaker, *range(len(words) - 1), shown]
        return [(a, word, b) for (b, a), word in zip(pairwise(people), words, strict=True)]
    if signs := dict(re.findall(rf"P (\S) Q .*?({WORD})", text)):
        row = re.search(r"(?:neighbours in|已知) (.*?)[.，]", text)[1].split()
        return [(row[at - 1], signs[row[at]], row[at + 1]) for at in range(1, len(row), 2)]
    found = re.findall(rf"(\w+) is the ({WORD}) of (\w+)", text)
    possessive = re.findall(rf"(\w+) is (\w+)'s ({WORD})", text)
    possessive += re.findall(rf"(\w+)是(\w+)的({WORD})。", text)
    return found + [(a, word, b) for a, b, word in possessive]


class Family:
    """Everyone is born into one household and may head another, with a spouse."""

    def __init__(self, text):
        stated = links(text)
        self.people = {person for a, _, b in stated for person in (a, b)}
        numbers = count()
        self.household = {
            (p, role): next(numbers) for p in self.people for role in ("born", "heads")
        }
        self.sex = {a: STEP[word][1] for a, word, _ in stated}
        for a, word, b in stated:
            ours, theirs = self._roles(STEP[word][0])
            old, new = self.household[a, theirs], self.household[b, ours]
            self.household = {k: new if v == old else v for k, v in self.household.items()}
        for person in self.people - set(self.sex):
            for spouse in self._step(person, "spouse"):
                self.sex[person] = "f" if self.sex[spouse] == "m" else "m"
        for person in self.people:
            sexes = [self.sex[p] for p in [person, *self._step(person, "spouse")] if p in self.sex]
            assert len(sexes) == len(set(sexes)), "the statements contradict each other"

    @staticmethod
    def _roles(kin):
        return {
            "parent": ("born", "heads"),
            "child": ("heads", "born"),
            "sibling": ("born", "born"),
            "spouse": ("heads", "heads"),
        }[kin]

    def _step(self, person, word):
        kin, sex = STEP.get(word, (word, None))
        ours, theirs = self._roles(kin)
        return {
            other
            for other in self.people - {person}
            if self.household[other, theirs] == self.household[person, ours]
            and sex in (None, self.sex.get(other))
        }

    def relatives(self, person, term):
        found = set()
        for way in TERMS[term].split("/"):
            reached = {person}
            for word in way.split():
                reached = {other for one in reached for other in self._step(one, word)}
            found |= reached
        return found


def relation(item, formal):
    a, b = filter(
        None,
        re.match(r"How is (\w+) related to (\w+)|(\w+)是(\w+)的什么人", item.question).groups(),
    )
    family = Family(item.context)
    return [a in family.relatives(b, term) for term in item.options]


def who(item, formal):
    if asked := re.match(r"Who is the (\S+) of (\w+)", item.question):
        term, person = asked.groups()
    else:
        person, term = re.match(r"谁是(\w\w)的(\w+)", item.question).groups()
    return [name in Family(item.context).relatives(person, term) for name in item.options]
