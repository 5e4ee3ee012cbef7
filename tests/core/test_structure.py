"""What import-linter cannot hold: no circles inside a layer, no needless late imports, and one registry."""

import ast
import subprocess
import sys
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import lineament

ROOT = Path(lineament.__file__).parent
FILES = {".".join(path.relative_to(ROOT.parent).with_suffix("").parts): path for path in ROOT.rglob("*.py")}
HEAVY = {"torch", "av", "numba", "sklearn", "onnxruntime", "pyhanko", "cryptography", "trimesh", "scipy"}
HEAVY |= {"huggingface_hub", "timm", "pyk4a", "pkcs11", "asn1crypto", "ai_edge_litert", "open3d"}


def named_by(node):
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        inner = (f"{node.module}.{alias.name}" for alias in node.names)
        return [name if name in FILES else node.module for name in inner]
    return []


@cache
def imports_of(module):
    """Those at the top, and those inside functions."""
    tree = ast.parse(FILES[module].read_text(encoding="utf-8"))
    functions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
    late = {name for function in functions for node in ast.walk(function) for name in named_by(node)}
    return {name for node in tree.body for name in named_by(node)}, late


@cache
def libraries_loaded_by(module):
    if module not in FILES:
        return frozenset({module.partition(".")[0]} & HEAVY)
    return frozenset().union(*map(libraries_loaded_by, imports_of(module)[0]))


def test_no_files_import_each_other_in_a_circle():
    graph = {module: set().union(*imports_of(module)) & FILES.keys() for module in FILES}
    assert len(list(TopologicalSorter(graph).static_order())) == len(FILES)


def test_an_import_is_late_only_to_spare_a_heavy_library():
    needless = [
        f"{module} imports {late}"
        for module in FILES
        for late in imports_of(module)[1]
        if libraries_loaded_by(late) <= libraries_loaded_by(module)
    ]
    assert not needless


def test_every_module_opens_with_its_job():
    assert [name for name, path in FILES.items() if not ast.get_docstring(ast.parse(path.read_bytes()))] == []


FIFTH_METHOD = """
import shutil, sys
from pathlib import Path
from lineament.reconstruction import registry

registry.REGISTRY["fifth"] = registry.Method("Fifth", registry.REGISTRY["landmark"].fit)
registry.METHODS, registry.TITLES["fifth"] = tuple(registry.REGISTRY), "Fifth"

import lineament
from lineament.base.laboratory import Laboratory
from lineament.case.case import Case
from lineament.recognition.result import SYSTEMS
from lineament.report.export import draft_pdf

mugshot, old_case = sys.argv[1:]
assert lineament.reconstruct(mugshot, "fifth").method == SYSTEMS[-1] == "fifth"
with Case.open(Path(old_case), read_only=True) as case:
    assert draft_pdf(case, Laboratory())
"""


def test_a_new_method_needs_only_the_registry_and_old_cases_still_report(sample_images, case):
    done = subprocess.run([sys.executable, "-c", FIFTH_METHOD, sample_images[0], case.path], capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
