"""A user's Python file, which an experiment file names as a `function` or an `import`."""

import ast
import sys
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from mqsig.lab.grids.fingerprints import Uses, digest
from mqsig.runtime.checks import choice, quoted
from mqsig.runtime.files import read_bytes

MAX_SCRIPT_BYTES = 2**20


@dataclass(frozen=True)
class Script:
    """A file, with digests of its code and of the user's other files that it imports."""

    path: Path
    name: str
    """That of its function, if one is wanted."""
    digest: str
    uses: str
    keywords: tuple[str, ...] | None
    """What that function takes, if its definition says so. Only the workers import it."""

    @classmethod
    def named(cls, text: str) -> "Script":
        file, _, name = text.rpartition(":")
        if not file.endswith(".py") or not name.isidentifier():
            raise ValueError(f'name a function as "file.py:name", not {quoted(text)}')
        return cls.read(Path(file).resolve(), name)

    @classmethod
    def read(cls, path: Path, name: str = "") -> "Script":
        source = read_bytes(path, MAX_SCRIPT_BYTES, "a Python file")
        try:
            tree = ast.parse(source)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            raise ValueError(f"{path} is not valid Python: {error}") from None
        uses = Uses(path.parent).of_script(tree)
        return cls(path, name, digest(ast.unparse(tree)), uses, _keywords(tree, name))

    def run(self) -> ModuleType:
        """Execute the file."""
        if self != self.read(self.path, self.name):
            raise ValueError(f"{self.path}, or what it imports, has changed since the run began")
        spec = spec_from_file_location(f"_mqsig_script_{self.digest}", self.path)
        assert spec is not None
        assert spec.loader is not None
        module = sys.modules[spec.name] = module_from_spec(spec)
        sys.path.insert(0, str(self.path.parent))  # as for a script, so that its neighbours import
        sys.dont_write_bytecode = True  # a cached copy would hide an edit within the same second
        spec.loader.exec_module(module)
        return module

    def load(self) -> Callable[..., Any]:
        """Execute the file, and return its function."""
        module = self.run()
        names = [name for name, value in vars(module).items() if callable(value)]
        return getattr(module, choice(f"function of {self.path.name}", self.name, names))


def _keywords(tree: ast.Module, name: str) -> tuple[str, ...] | None:
    found = [x for x in tree.body if isinstance(x, ast.FunctionDef) and x.name == name]
    if len(found) != 1 or found[0].decorator_list or found[0].args.kwarg:
        return None
    return tuple(x.arg for x in (*found[0].args.args, *found[0].args.kwonlyargs))
