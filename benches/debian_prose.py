"""Prints the Japanese sentences of an unpacked Debian package's HTML and manual pages, each once.

Usage: python3 benches/debian_prose.py FOLDER > prose.txt
"""

import gzip
import html
import re
import sys
from collections.abc import Iterator
from pathlib import Path

JAPANESE = re.compile(r"[ぁ-ヿ一-鿿]")
# A macro that was left out, or an escape that was left in.
BROKEN = re.compile(r"^\s*[はがをにのでと][^ぁ-ん]|\\")
FONT_REQUEST = re.compile(r"^\.(?:[BI]|[BIR]{2}) +(.*)$", re.MULTILINE)


def html_paragraphs(page: str) -> Iterator[str]:
    for paragraph in re.findall(r"<p\b[^>]*>(.*?)</p>", page, re.DOTALL):
        yield html.unescape(re.sub(r"<[^>]*>", "", paragraph))


def manual_paragraphs(page: str) -> Iterator[str]:
    page = FONT_REQUEST.sub(lambda request: " " + request[1].replace('"', ""), page)
    page = re.sub(r"\\f(?:\(..|\[\w*\]|.)|\\[&%:,/|^]", "", page).replace("\\-", "-")
    yield from re.split(r"^[.'].*$|\n\n", page, flags=re.MULTILINE)


def sentences(file: Path) -> Iterator[str]:
    if file.suffix == ".html":
        paragraphs = html_paragraphs(file.read_text(errors="replace"))
    elif file.suffix == ".gz" and "man" in file.parts:
        paragraphs = manual_paragraphs(
            gzip.decompress(file.read_bytes()).decode(errors="replace")
        )
    else:
        return
    for paragraph in paragraphs:
        unwrapped = re.sub(r"(?<=[^ -~]) (?=[^ -~])", "", " ".join(paragraph.split()))
        for sentence in re.findall(r"[^。]+。", unwrapped):
            if not BROKEN.search(sentence) and len(JAPANESE.findall(sentence)) > max(
                10, len(sentence) / 2
            ):
                yield sentence.strip()


if __name__ == "__main__":
    files = sorted(file for file in Path(sys.argv[1]).rglob("*") if file.is_file())
    print(
        *dict.fromkeys(sentence for file in files for sentence in sentences(file)),
        sep="\n",
    )
