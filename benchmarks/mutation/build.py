"""One binary that holds every fault, and a script for each that switches it on."""

import hashlib
import os
import shlex
import subprocess
import sys
import tarfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from tqdm import tqdm

from benchmarks.mutation.fault import Fault

VERSION = "0.0.90"
SHA256 = "4a79601d85f392bce03705a275fb5f03dc44a554b26d32d518fb6887d772f701"
BINDINGS = ("pyffish.cpp", "ffishjs.cpp")
# Those of the sdist's setup.py, and NDEBUG as in a release: an assertion must not catch a fault for the diff.
DEFINES = ("LARGEBOARDS", "ALLVARS", "PRECOMPUTED_MAGICS", "NNUE_EMBEDDING_OFF", "IS_64BIT", "NDEBUG")
COMPILER = ("g++", "-std=c++17", "-O1", "-w", "-pthread", *(f"-D{name}" for name in DEFINES))
SWITCH = "PLANTED_FAULT"
PRELUDE = "#pragma once\n#include <cstdlib>\n#include <string>\n"


@dataclass(frozen=True)
class Build:
    folder: Path

    @property
    def clean(self) -> Path:
        return self.folder / "clean"

    @property
    def wrappers(self) -> Path:
        return self.folder / "faults"

    def wrapper(self, fault: Fault) -> Path:
        return self.wrappers / fault.name


def engine_source(cache: Path) -> dict[str, str]:
    """The text of each file below the sdist's src/."""
    sdist = cache / f"pyffish-{VERSION}.tar.gz"
    if not sdist.exists():
        download = ["download", "--quiet", "--no-deps", "--no-binary", "pyffish", "--dest", str(cache)]
        subprocess.run([sys.executable, "-m", "pip", *download, f"pyffish=={VERSION}"], check=True)
    if hashlib.sha256(sdist.read_bytes()).hexdigest() != SHA256:
        sys.exit(f"{sdist} has the wrong SHA-256. Delete it to download it again.")
    source = {}
    with tarfile.open(sdist) as archive:
        for member in archive:
            name = member.name.partition("/src/")[2]
            if (
                name.endswith((".cpp", ".h"))
                and name not in BINDINGS
                and (file := archive.extractfile(member))
            ):
                source[name] = file.read().decode()
    return source


def plant(text: str, faults: Sequence[Fault]) -> str:
    """One file with its faults. Each has a flag, which is set from the environment at start-up."""
    if not faults:
        return text
    lines, flags = text.split("\n"), []
    for fault in faults:
        edit, flag = fault.edit, "fault_" + fault.name.replace("-", "_")
        line = lines[edit.line - 1]
        if line.count(edit.old) != 1:
            sys.exit(f"{fault.name}: {edit.old!r} must stand once in {edit.file}:{edit.line}: {line.strip()}")
        lines[edit.line - 1] = line.replace(edit.old, f"({flag} ? ({edit.new}) : ({edit.old}))")
        chosen = f'std::getenv("{SWITCH}")'
        flags.append(f'inline const bool {flag} = {chosen} && std::string({chosen}) == "{fault.name}";\n')
    return PRELUDE + "".join(flags) + "#line 1\n" + "\n".join(lines)


def object_files(source: dict[str, str], cache: Path) -> dict[str, Path]:
    """Where each .cpp file's object is kept. Its name changes with the file, any header, or a flag."""
    shared = [*COMPILER, *(text for name, text in sorted(source.items()) if name.endswith(".h"))]
    objects = {}
    for name, text in source.items():
        if name.endswith(".cpp"):
            digest = hashlib.sha256("\0".join([*shared, text]).encode()).hexdigest()
            objects[name] = cache / "objects" / f"{PurePosixPath(name).stem}-{digest[:16]}.o"
    return objects


def compile_missing(source: dict[str, str], objects: dict[str, Path], scratch: Path) -> None:
    for name, text in source.items():
        (scratch / name).parent.mkdir(parents=True, exist_ok=True)
        (scratch / name).write_text(text, encoding="utf-8")

    def compile_one(name: str) -> None:
        subprocess.run([*COMPILER, "-c", name, "-o", f"{name}.o"], cwd=scratch, check=True)
        objects[name].parent.mkdir(exist_ok=True)
        (scratch / f"{name}.o").replace(objects[name])

    missing = [name for name, path in objects.items() if not path.exists()]
    missing.sort(key=lambda name: len(source[name]), reverse=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(tqdm(pool.map(compile_one, missing), "compiling", len(missing), leave=False, disable=None))


def build(faults: Sequence[Fault], cache: Path) -> Build:
    cache.mkdir(parents=True, exist_ok=True)
    built = Build(cache)
    source = {
        name: plant(text, [fault for fault in faults if fault.edit.file == name])
        for name, text in engine_source(cache).items()
    }
    objects = object_files(source, cache)
    built.wrappers.mkdir(exist_ok=True)
    # Files are made aside and then moved, so an interrupted build leaves no half of one in the cache.
    with TemporaryDirectory(dir=cache) as folder:
        scratch = Path(folder)
        compile_missing(source, objects, scratch)
        subprocess.run([*COMPILER, *objects.values(), "-o", scratch / "binary"], check=True)
        (scratch / "binary").replace(built.clean)
        for fault in faults:
            script = scratch / "wrapper"
            script.write_text(f'#!/bin/sh\n{SWITCH}={fault.name} exec {shlex.quote(str(built.clean))} "$@"\n')
            script.chmod(0o755)
            script.replace(built.wrapper(fault))
    return built
