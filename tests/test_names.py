import ast
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_no_two_public_classes_share_a_name():
    files = defaultdict(list)
    for path in (path for package in ("winkcam", "samples", "models") for path in (ROOT / package).rglob("*.py")):
        for node in ast.parse(path.read_bytes()).body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                files[node.name].append(path.relative_to(ROOT).as_posix())
    assert "Reading" in files
    assert {name: paths for name, paths in files.items() if len(paths) > 1} == {}
