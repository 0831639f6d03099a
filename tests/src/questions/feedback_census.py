"""Counts the questions that have feedback in each public bank, without any of thetabox's code.

Usage: feedback_census.py FOLDER > feedback_census.csv
"""

import csv
import re
import sys
import zipfile
from pathlib import Path
from xml.etree import ElementTree

QUESTIONS = {"question", "item", "assessmentitem"}
FEEDBACK = re.compile(
    r"(general|correct|partiallycorrect|incorrect|item|modal)?feedback(inline|block)?|hint"
)


def name(element: ElementTree.Element) -> str:
    return element.tag.split("}")[-1].lower().removeprefix("qti-").replace("-", "")


def says_something(html: str) -> bool:
    return "<img" in html or bool(re.sub(r"<[^>]*>|&nbsp;", "", html).strip())


def in_xml(data: bytes) -> int:
    def has_feedback(question: ElementTree.Element) -> bool:
        texts = [
            "".join(it.itertext())
            for it in question.iter()
            if FEEDBACK.fullmatch(name(it))
        ]
        gaps = re.findall(
            r"\{\d*:[A-Z_]+:[^}]*\}", question.findtext("questiontext/text") or ""
        )
        return any(
            map(
                says_something,
                texts + re.findall(r"(?<![&\\])#([^~}]*)", "".join(gaps)),
            )
        )

    found = (it for it in ElementTree.fromstring(data).iter() if name(it) in QUESTIONS)
    return sum(
        has_feedback(it)
        for it in found
        if it.get("type") not in ("category", "description")
    )


def in_gift(text: str) -> int:
    text = re.sub(r"\\.", "x", re.sub(r"(?m)^\s*//.*$", "", text))
    groups = re.findall(r"\{\s*(?:#(?!###))?([^}]*)\}", text)
    return sum(
        any(map(says_something, re.findall(r"#+([^=~#]*)", group))) for group in groups
    )


def count(path: Path) -> int:
    if path.suffix == ".zip":
        with zipfile.ZipFile(path) as package:
            return sum(
                in_xml(package.read(file))
                for file in package.namelist()
                if file.endswith(".xml")
            )
    if path.suffix == ".xml":
        return in_xml(path.read_bytes().strip())
    return 0 if path.suffix == ".csv" else in_gift(path.read_text(encoding="utf-8"))


folder = Path(sys.argv[1])
print("file,with_feedback")
for row in csv.DictReader(
    (folder / "census.csv").read_text(encoding="utf-8").splitlines()
):
    if total := count(folder / row["file"]):
        print(f"{row['file']},{total}")
