"""Feeds mutated files to one reader, and keeps each input that crashes or is slow.

    python benchmarks/fuzz.py TARGET FOLDER... --minutes 10 --out crashes/

The folders hold the real files to start from. Minutes are CPU time.
"""

from __future__ import annotations

import argparse
import gc
import posixpath
import random
import re
import signal
import sys
import time
import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from checker.config.policy import Policy
from checker.core.errors import UsageError
from checker.core.source import Source
from checker.linter import baseline
from checker.linter.run import check_tree
from checker.project.snapshot import Snapshot
from checker.readers import makefile
from checker.readers.containers.kustomize import tops_by_file
from checker.readers.instructions import DOCKERFILE
from checker.readers.registry import SCRIPT
from checker.readers.templates import is_template
from checker.repo.tree import MemoryTree, Tree, WorkTree
from checker.reports.text import render
from checker.shell.syntax.parser import parse

SECONDS = 10  # of CPU time for one input
LONGEST_SEED = 30_000  # characters
REPEATED = 100_000  # characters that one piece is repeated to
TOKENS = [
    *r"""" ' ` \ $ ${ } $( ) $(( )) ( [[ ]] [ ] { ; ;; & && || | < > << <<EOF EOF""".split(),
    *"""<<< # ! = += =( * ? @ ~ - -- : , . %""".split(),
    *"if then else fi case esac in for do done while until function local export unset eval source return exit".split(),
    *"shift set read printf echo break continue declare -A -i cd let trap exec sudo env bash -c docker run -e".split(),
    *"$@ $# $? $0 $1 ${x:-y} ${x[@]} ${#x} ${!x} ${x/a/b} ${x:1:-9} {1..3} =~".split(),
    *"-gt 0 -1 08 1e9 99999999999999999999".split(),
    *"null true [] {} &a *a <<: !!binary !!set --- base: zip_override_a: roles: args: env: image: command:".split(),
    *"{{ }} {% %} {# #} ${{ | >- $patch: op: path: /0 /- extends: resources: ../ valueFrom: $(A) $$ %i := ?=".split(),
    *'''``` ```bash ```yaml ~~~ :: ... <model> %%bash """ f" lambda: ** ExecStart= FROM ARG CMD'''.split(),
    *("\n", "\n", " ", "\t", "\r", "\0", "\u4e2d", "\u00b2", "\ue000", "\udcff", "<?x>", "vllm serve ", "IFS="),
]


def mutated(text: str, chance: random.Random, window: int | None) -> str:
    lines = text.splitlines(keepends=True)
    if window:
        start = chance.randrange(len(lines) + 1)
        text = "".join(lines[start : start + chance.randint(1, window)])
    for _ in range(chance.randint(1, 4)):
        at, way = chance.randint(0, len(text)), chance.random()
        if way < 0.4:
            text = text[:at] + chance.choice(TOKENS) + chance.choice(("", " ")) + text[at:]
        elif way < 0.7:  # another value for a key, or another last argument
            end = text.find("\n", at) % (len(text) + 1)
            text = text[: text.rfind(" ", 0, end) + 1] + chance.choice(TOKENS) + text[end:]
        elif way < 0.85:
            text = text[:at] + text[at + chance.randint(1, 30) :]
        else:
            at = text.rfind("\n", 0, at) + 1
            text = text[:at] + chance.choice(lines or [""]) + text[at:]
    return text


def repeated(text: str, chance: random.Random) -> str:
    at, way = chance.randint(0, len(text)), chance.random()
    if way < 0.4:
        piece = "".join(chance.choices(TOKENS, k=chance.randint(1, 2)))
    elif way < 0.8:
        piece = text[at : at + chance.randint(1, 12)]
    else:
        at = text.rfind("\n", 0, at) + 1
        piece = text[at : text.find("\n", at) + 1]
    return text[:at] + piece * (REPEATED // max(len(piece), 1)) + text[at:]


class Seed(NamedTuple):
    path: str  # the file to mutate
    files: dict[str, str]  # that one, and those that it is read with


def snapshot(tree: Tree) -> Snapshot:
    return Snapshot(tree, Policy(tree))


def named(tree: Tree, name: str) -> list[Source]:
    sources = tree.find_all(path for path in tree.paths if re.fullmatch(name, posixpath.basename(path)))
    return [source for source in sources if len(source.text) < LONGEST_SEED]


def launching(name: str, is_wanted: Callable[[Source], object] = bool) -> Callable[[Tree], Iterator[Seed]]:
    """Seeds of one file each, from the files of some name that hold a launch."""

    def seeds(tree: Tree) -> Iterator[Seed]:
        side = snapshot(tree)
        for source in named(tree, name):
            if is_wanted(source) and side.launches_reaching(source.path):
                yield Seed(source.path, {source.path: source.text})

    return seeds


def scripts(tree: Tree) -> Iterator[Seed]:
    return (Seed(source.path, {source.path: source.text}) for source in named(tree, SCRIPT.name))


def projects(tree: Tree) -> Iterator[Seed]:
    """A Compose file with the variables, Dockerfiles and other Compose files beside it."""
    beside = named(tree, rf"{DOCKERFILE}|.*compose.*\.ya?ml|.*\.env")
    for seed in launching(YAML, lambda source: re.search(r"(?m)^services:", source.text))(tree):
        folder = posixpath.dirname(seed.path)
        near = [source for source in beside if posixpath.dirname(source.path) == folder]
        files = {source.path: source.text for source in near[:3]} | seed.files
        yield from (Seed(path, files) for path in files)


def builds(tree: Tree) -> Iterator[Seed]:
    """Each file of a Kustomize build that holds a launch, with the others."""
    side, by_top = snapshot(tree), dict[str, list[str]]()
    for path, tops in tops_by_file(tree).items():
        for top in tops:
            by_top.setdefault(top, []).append(path)
    for paths in by_top.values():
        if any(map(side.launches_reaching, paths)):
            files = {source.path: source.text for source in tree.find_all(paths)}
            yield from (Seed(path, files) for path in files)


def configs(tree: Tree) -> Iterator[Seed]:
    """Each YAML file of a small repository with a profile, such as examples/demo/repo."""
    files = {source.path: source.text for source in tree.find_all(tree.paths)}
    return (Seed(source.path, files) for source in named(tree, YAML))


def baselines(tree: Tree) -> Iterator[Seed]:
    for seed in launching(YAML)(tree):
        if findings := check_tree(snapshot(MemoryTree(seed.files))).findings:
            yield Seed(baseline.PATH, seed.files | {baseline.PATH: baseline.baseline_text(findings)})


YAML = r".*\.ya?ml"
TARGETS = {
    "parser": scripts,
    "evaluator": scripts,
    "configs": configs,
    "documents": launching(r".*\.(?:mdx?|markdown|rst|ipynb)"),
    "services": launching(rf"{DOCKERFILE}|{makefile.NAME}|.*\.service"),
    "python": launching(r".*\.py"),
    "manifests": launching(YAML, lambda source: not is_template(source)),
    "templates": launching(YAML, is_template),
    "compose": projects,
    "kustomize": builds,
    "baseline": baselines,
}


def changed(seed: Seed, target: str, chance: random.Random) -> str:
    if target not in ("parser", "evaluator"):
        return mutated(seed.files[seed.path], chance, None)
    for _ in range(50):  # most mutations of a script end at the parser
        text = mutated(seed.files[seed.path], chance, 60)
        if target == "parser" or not parse(Source(seed.path, text)).broken:
            break
    return text


def attempt(target: str, seed: Seed) -> None:
    if target == "parser":
        parse(Source(seed.path, seed.files[seed.path]))
    else:
        with suppress(UsageError):
            render(baseline.without_baseline(check_tree(snapshot(MemoryTree(seed.files)))))


def keep(seed: Seed, folder: Path) -> None:
    """Writes an input as a folder that `policy -C FOLDER check` fails on."""
    for path, text in seed.files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(text.encode(errors="surrogateescape"))


def too_slow(*_: object) -> None:
    raise TimeoutError


def forget() -> None:
    """Empties every cache. They are made for a run of seconds, and would hold every input."""
    for found in gc.get_objects():
        if type(found) is type(parse):
            found.cache_clear()
    gc.collect()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--repeats", type=float, default=0.3, help="the share of time for inputs that repeat a piece")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, required=True)
    arguments = parser.parse_args()
    target, chance = arguments.target, random.Random(arguments.seed)
    seeds = [seed for folder in arguments.folders for seed in TARGETS[target](WorkTree(folder))]
    if not seeds:
        parser.error(f"the folders hold no file for `{target}` to start from")
    endings = Counter(Path(seed.path).suffix for seed in seeds)
    weights = [1 / endings[Path(seed.path).suffix] for seed in seeds]  # so that each ending is as likely
    arguments.out.mkdir(parents=True, exist_ok=True)
    last = arguments.out / f"{target}-last"  # it is left behind if a native library ends the process
    signal.signal(signal.SIGPROF, too_slow)
    gc.disable()  # as the command does, so that a collection is not taken for a slow input
    faults, count, repeating, start = set(), 0, 0.0, time.process_time()
    while (spent := time.process_time() - start) < arguments.minutes * 60:
        count += 1
        seed, repeats = chance.choices(seeds, weights)[0], repeating < spent * arguments.repeats
        text = repeated(seed.files[seed.path], chance) if repeats else changed(seed, target, chance)
        seed = Seed(seed.path, seed.files | {seed.path: text})
        last.write_bytes(text.encode(errors="surrogateescape"))
        signal.setitimer(signal.ITIMER_PROF, SECONDS)
        try:
            attempt(target, seed)
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            frame = next((frame for frame in reversed(frames) if "/checker/" in frame.filename), frames[-1])
            if (fault := (frame.filename, frame.lineno)) not in faults:
                faults.add(fault)
                keep(seed, folder := arguments.out / f"{target}-{count}")
                print(f"{folder / seed.path}: {error!r:.200} at {frame.filename}:{frame.lineno}", flush=True)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
            gc.collect(0)
        repeating += (time.process_time() - start - spent) * repeats
        if count % 500 == 0:
            forget()
            print(f"{target}: {count} inputs in {spent / 60:.1f} minutes", file=sys.stderr, flush=True)
    last.unlink()
    print(f"{target}: {len(seeds)} seeds, {count} inputs in {spent / 60:.1f} minutes, {len(faults)} faults")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
