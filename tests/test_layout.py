import ast
import shutil
import subprocess
import sys
import zipfile

import pytest

import senseval
from helpers import ROOT, write

MAY_IMPORT = {"tasks": {"tasks"}, "systems": {"tasks", "systems"}, "scorers": {"tasks", "scorers"}}


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_imports_run_one_way(package):
    imported = set()
    for path in (ROOT / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [node.module] if isinstance(node, ast.ImportFrom) else [alias.name for alias in node.names]
                imported |= {[*name.split("."), "harness"][1] for name in names if name.startswith("senseval")}
    assert package in imported
    assert imported <= MAY_IMPORT[package]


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
