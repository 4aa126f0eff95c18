import ast
import shutil
import subprocess
import sys
import zipfile
from graphlib import TopologicalSorter

import pytest

import senseval
from helpers import ROOT, write

MAY_IMPORT = {"tasks": {"tasks"}, "systems": {"tasks", "systems"}, "scorers": {"tasks", "scorers"}}


FOLDERS = {"harness": "senseval", **{name: f"senseval.{name}" for name in MAY_IMPORT}}
MODULES = {
    ".".join([package, *path.relative_to(ROOT / folder).with_suffix("").parts]).removesuffix(".__init__"): path
    for folder, package in FOLDERS.items()
    for path in (ROOT / folder).rglob("*.py")
}


def imports_of(module):
    """Our modules that one imports anywhere: at its top, in a function, or for type checkers alone."""
    imported = set()
    for node in ast.walk(ast.parse(MODULES[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            imported |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module} has a relative import, which this test cannot follow"
            names = [f"{node.module}.{alias.name}" for alias in node.names]
            imported |= {name if name in MODULES else node.module for name in names}
    return imported & MODULES.keys()


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_imports_run_one_way(package):
    own = [module for module in MODULES if module.startswith(f"senseval.{package}")]
    folders = {MODULES[imported].relative_to(ROOT).parts[0] for module in own for imported in imports_of(module)}
    assert folders == MAY_IMPORT[package]


def test_there_is_no_import_cycle():
    order = list(TopologicalSorter({module: imports_of(module) for module in MODULES}).static_order())
    assert order.index("senseval.tasks.util.errors") < order.index("senseval.cli")


def test_there_is_no_cycle_between_the_packages_of_the_harness():
    def package(module):
        return ".".join(module.split(".")[:2])

    graph = {}
    for module in MODULES:
        graph.setdefault(package(module), set()).update(set(map(package, imports_of(module))) - {package(module)})
    order = list(TopologicalSorter(graph).static_order())
    assert order.index("senseval.benchmark") < order.index("senseval.runs") < order.index("senseval.reports")


@pytest.mark.slow
def test_the_wheel_holds_every_file_under_one_name(tmp_path):
    folders = {"harness": "senseval", **{name: f"senseval/{name}" for name in MAY_IMPORT}}
    for name in folders:
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, tmp_path)
    sources = {
        f"{inside}/{path.relative_to(tmp_path / name).as_posix()}"
        for name, inside in folders.items()
        for path in (tmp_path / name).rglob("*")
        if path.is_file()
    }
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation"], check=True, capture_output=True)
    with zipfile.ZipFile(next((tmp_path / "dist").glob("*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info" not in name} == sources


@pytest.mark.parametrize("arguments", [["--help"], ["score", "key", "key"]])
def test_quick_commands_load_no_heavy_library(arguments):
    write("key", "i1 a\n")
    code = "import sys; from senseval.cli import senseval; "
    code += "senseval(sys.argv[1:], standalone_mode=False); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True, check=True)
    loaded = set(done.stdout.split())
    assert "click" in loaded
    assert not loaded & {"numpy", "scipy", "pandas", "nltk", "matplotlib", "sklearn"}


def test_every_public_name_resolves():
    assert [name for name in senseval.__all__ if not hasattr(senseval, name)] == []
