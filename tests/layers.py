"""Checks that the code is laid out as docs/architecture.md says."""

import graphlib
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FRONT_ENDS = ("host", "host/terminal")
TERMINAL_CRATES = {"clap", "crossterm", "indicatif", "rpassword"}
USE = re.compile(r"^\s*(pub\S* )?use ([\w\s:,{}*]+);", re.MULTILINE)
DEFINITION = re.compile(
    r"^\s*(?:pub\S* )?(?:const fn|struct|enum|fn|const|static|type|trait) (\w+)",
    re.MULTILINE,
)

Module = tuple[str, ...]


def code_of(file: Path) -> str:
    """A file without its comments and its tests."""
    text = file.read_text(encoding="utf-8").split("#[cfg(test)]\nmod tests {")[0]
    return re.sub(r"^\s*//.*", "", text, flags=re.MULTILINE)


def paths_in(tree: str) -> Iterator[list[str]]:
    """Each path of a `use` tree such as `a::{b, c::{d, e}}`."""
    stack: list[list[str]] = [[]]
    path: list[str] = []
    for token in re.findall(r"\w+(?: as \w+)?|[{},]", tree + ","):
        if token == "{":
            stack.append(stack[-1] + path)
        elif token not in ",}":
            path.append(token.split()[0])
            continue
        elif path:
            yield stack[-1] + path
        if token == "}":
            stack.pop()
        path = []


class Crate:
    def __init__(self, source: Path) -> None:
        self.files = {
            tuple(
                part
                for part in file.relative_to(source).with_suffix("").parts
                if part not in ("mod", "lib", "main")
            ): file
            for file in source.rglob("*.rs")
            if file.name != "tests.rs"
            and file != source / "main.rs"
            and "bin" not in file.relative_to(source).parts
        }
        self.code = {module: code_of(file) for module, file in self.files.items()}

    def uses(self, module: Module) -> Iterator[tuple[bool, list[str]]]:
        for public, tree in USE.findall(self.code[module]):
            yield from ((bool(public), path) for path in paths_in(tree))

    def home(self, module: Module, path: list[str]) -> Module | None:
        """The module that defines what `path` names in `module`, if this crate does."""
        first, *rest = path
        steps = {"crate": (), "super": module[:-1], "self": module}
        inner = steps.get(first, (*module, first))
        if inner not in self.files:
            return None
        name = rest[0] if rest else "self"
        if name == "super" or (*inner, name) in self.files:
            return self.home(inner, rest)
        if name == "self" or name in DEFINITION.findall(self.code[inner]):
            return inner
        exported = (used for _, used in self.uses(inner) if used[-1] == name)
        return next((self.home(inner, used) for used in exported), inner)

    def imports(self, module: Module) -> set[Module]:
        """A re-export alone is no import."""
        body = re.sub(r"\bmod \w+;", "", USE.sub("", self.code[module]))
        paths = [
            path
            for is_public, path in self.uses(module)
            if not is_public or re.search(rf"\b{path[-1]}\b", body)
        ]
        paths += [path.split("::") for path in re.findall(r"\b\w+(?:::\w+)+", body)]
        homes = (self.home(module, path) for path in paths)
        return {home for home in homes if home is not None and home != module}


def circles(source: Path) -> Iterator[str]:
    crate = Crate(source)
    graph = {module: crate.imports(module) for module in crate.files}
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        files = [str(crate.files[it].relative_to(ROOT)) for it in error.args[1]]
        yield f"these files import each other: {' <- '.join(files)}"


def options_named(source: Path) -> Iterator[str]:
    for file in [
        *Crate(source).files.values(),
        *source.parent.glob("assets/**/*.html"),
    ]:
        for option in re.findall(
            r'(?<!var)[ `(">]--[a-z][a-z-]+\b(?!:)', code_of(file)
        ):
            yield f"{file.relative_to(ROOT)} names {option[1:]}; a front end words that"


def faults() -> Iterator[str]:
    command = ["cargo", "metadata", "--no-deps", "--format-version", "1"]
    packages = json.loads(subprocess.check_output(command, cwd=ROOT))["packages"]
    folders = {
        it["name"]: Path(it["manifest_path"]).parent.relative_to(ROOT).as_posix()
        for it in packages
    }
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `([\w/]+)` \|[^|]*\|([^|]*)\|$", page, re.MULTILINE)
    stated = {folder: set(re.findall(r"`([\w/]+)`", uses)) for folder, uses in rows}
    for package in packages:
        folder = folders[package["name"]]
        if folder in ("tests", "benches"):
            continue
        names = {it["name"] for it in package["dependencies"]}
        used = {folders[name].split("/")[-1] for name in names if name in folders}
        if stated.get(folder) != used:
            yield f"{folder} uses {sorted(used)}, and docs/architecture.md says otherwise"
        source = ROOT / folder / "src"
        for crate in [source, *source.glob("bin/*")]:
            yield from circles(crate)
        if folder not in FRONT_ENDS:
            yield from options_named(source)
            if names & TERMINAL_CRATES and not (source / "bin").exists():
                yield f"{folder} depends on {sorted(names & TERMINAL_CRATES)}"
    yield from circles(ROOT / "firmware-example/src")


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or None)
