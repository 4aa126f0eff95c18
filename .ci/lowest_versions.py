"""Prints pip constraints that hold each dependency at the lowest version that pyproject.toml allows."""

import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
extras = project["optional-dependencies"]
for requirement in project["dependencies"] + extras["transformer"] + extras["llm"] + extras["cluster"]:
    name, lowest = requirement.split(">=")
    if name != "torch":  # Its older builds are several GB.
        print(f"{name}=={lowest}")
