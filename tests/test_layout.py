from collections import Counter

from helpers.workspace import BUNDLED


def test_file_names_are_unique():
    names = Counter(path.name for path in BUNDLED.glob("src/helpers/**/*.py"))
    assert [name for name, times in names.items() if times > 1] == ["__init__.py"]
