"""Whatever is edited, building again gives what a clean build would."""

import json
import random
import shutil
import zlib

import nbformat
from fake_endpoint import FakeEndpoint
from PIL import Image

from helpers.book import open_book
from helpers.cli.pipeline import build_paper
from helpers.review.labels import Label, fingerprint, save_label
from helpers.review.labels.item_labels import save_answer
from helpers.workspace import BUNDLED, Workspace

# The shipped notebooks, each up to the cell that hands its work on.
NOTEBOOKS = {
    "01_data": "keep_benchmarks",
    "02_inference": "models.json",
    "03_scoring": "scores.csv",
}


class Project:
    """Its files lie under a hidden folder of home, as a download's do."""

    def __init__(self, home, url, dice):
        self.folder, self.url, self.dice = home / ".cache" / "mine", url, dice
        self.workspace = Workspace(home / "out")
        self.models, self.version, self.generous = ["asked"], 0, False
        for folder in (self.folder / "prompts", self.folder / "notebooks"):
            folder.mkdir(parents=True)
        for name, last in NOTEBOOKS.items():
            notebook = nbformat.read(BUNDLED / "notebooks" / f"{name}.ipynb", 4)
            code = [cell for cell in notebook.cells if cell.cell_type == "code"]
            notebook.cells = code[: 1 + next(at for at, c in enumerate(code) if last in c.source)]
            nbformat.write(notebook, self.folder / "notebooks" / f"{name}.ipynb")
        for edit in (self.image, self.items, self.link, self.plugin, self.study):
            edit()

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def fresh(self):
        self.version += 1
        return self.version

    def items(self):
        rows = [f"q{n},Which {self.fresh()}?,x,y,{self.dice.choice('AB')},a.png" for n in range(6)]
        self.write("items.csv", "\n".join(["id,question,A,B,answer,image", *rows]))

    def replies(self):
        rows = [f"q{n},saved,{self.fresh()}? Answer: {self.dice.choice('AB')}" for n in range(6)]
        self.write("latest.csv", "\n".join(["id,model,response", *rows]))

    def link(self):
        (self.folder / "latest.csv").unlink(missing_ok=True)
        (self.folder / "latest.csv").symlink_to(f"run{self.fresh()}.csv")
        self.replies()

    def image(self):
        Image.new("RGB", (8, 8), (self.fresh(), 0, 0)).save(self.folder / "a.png")

    def prompt(self):
        self.write("prompts/format_direct.txt", f"Give $wanted. {self.fresh()}")

    def plugin(self):
        self.generous = not self.generous
        body = f"lambda item, response: {self.generous}"
        self.write("mine.py", f"import reasonbook as rb\nrb.scorer('mine')({body})")

    def label(self):
        book = open_book(str(self.folder / "study.yaml"), str(self.workspace.root))
        reply = book.replies().sample(random_state=self.fresh()).iloc[0]
        mark = fingerprint(book.item("mine", reply["id"]), reply["response"])
        which = reply[["benchmark", "id", "model", "condition", "repeat", "turn"]].to_dict()
        save_label(self.workspace, Label(**which, fingerprint=mark, labeller="p", verdict=1))

    def answer(self):
        save_answer(self.workspace, "mine", "q1", f"p{self.fresh()}", "A")

    def study(self):
        self.models = [*self.models[-1:], f"asked{self.fresh()}"]
        study = {
            "benchmarks": [{"name": "mine", "path": "items.csv"}],
            "responses": [{"benchmark": "mine", "path": "latest.csv"}],
            "models": [{"name": name, "base_url": self.url} for name in self.models],
            "prompts": "prompts",
            "plugins": ["mine.py"],
            "inputs": [],
            "use_recordings": False,
        }
        self.write("study.yaml", json.dumps(study))

    def store_files(self):
        return sorted(self.workspace.replies.glob("*.jsonl"))

    def colleagues_store(self):
        theirs = "".join(path.read_text() for path in self.store_files())
        (self.workspace.replies / f"0-{self.fresh()}.jsonl").write_text(
            theirs.replace("Answer", "No")
        )

    def edited_store(self):
        for path in self.store_files():
            path.write_text(path.read_text().replace(": A", ": ?").replace(": B", ": A"))

    def build(self):
        build_paper.make_paper(self.folder / "study.yaml", self.workspace)
        root = self.workspace.root
        made = [
            root / "build/scores.csv",
            *root.glob("build/parts/*"),
            *root.glob("build/*.parquet"),
        ]
        return {path.name: path.read_bytes() for path in made}

    def clean_build(self):
        """It leaves the workspace as it was, so that the next edit meets a used one."""
        used = self.workspace.root.with_name("used")
        shutil.copytree(self.workspace.root, used)
        shutil.rmtree(self.workspace.build)
        made = self.build()
        shutil.rmtree(self.workspace.root)
        used.rename(self.workspace.root)
        return made


EDITS = ["items", "replies", "link", "image", "prompt", "plugin", "label", "answer", "study"]
EDITS += ["colleagues_store", "edited_store"]


def answer(request):
    return f"{(digest := zlib.crc32(request.content))}. Answer: {'AB'[digest % 2]}"


def test_every_rebuild_equals_a_clean_build(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("HOME", str(tmp_path))
    dice = random.Random(0)
    with FakeEndpoint(answer) as server:
        project = Project(tmp_path, server.url, dice)
        before = project.build()
        capsys.readouterr()
        assert project.build() == before
        assert "0" not in {line[:1] for line in capsys.readouterr().out.splitlines()}  # none ran
        for edit in dice.sample(EDITS, len(EDITS)):
            getattr(project, edit)()
            rebuilt = project.build()
            assert rebuilt == project.clean_build(), edit
            assert (rebuilt == before) == (edit == "colleagues_store"), edit
            before = rebuilt
