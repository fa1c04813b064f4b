"""Builds the native modules. Everything else is in pyproject.toml."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from glob import glob

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

SHARED = ["native/runtime", "native/field", "native/linalg"]
LEVELS = ["portable", "avx2", "avx512", "neon"]
FLAGS = ["-std=gnu11", "-O3", "-Wall", "-Wextra", "-fvisibility=hidden", "-pthread"]


class Build(build_ext):
    """Compiles each C file once, or a *.level.c file once for each level of instructions."""

    def build_extensions(self) -> None:
        own = {x.name: f"native/{x.name.split('.')[-1]}" for x in self.extensions}
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            jobs = {x: pool.map(self.compile, units(x)) for x in [*SHARED, *own.values()]}
            objects = {folder: list(done) for folder, done in jobs.items()}
        library = self.compiler.library_filename("shared", output_dir=self.build_temp)
        if os.path.exists(library):  # it would keep the members of an earlier build
            os.remove(library)
        shared = [x for folder in SHARED for x in objects[folder]]
        self.compiler.create_static_lib(shared, "shared", self.build_temp)
        for extension in self.extensions:
            extension.extra_objects = [*objects[own[extension.name]], library]
        self.force = self.parallel = True
        super().build_extensions()

    def compile(self, unit: tuple[str, str]) -> str:
        source, level = unit
        folder, macros = os.path.join(self.build_temp, level), [(f"MQ_FOR_{level}", "1")]
        os.makedirs(os.path.join(folder, os.path.dirname(source)), exist_ok=True)
        return self.compiler.compile([source], folder, macros, SHARED, extra_postargs=FLAGS)[0]


def units(folder: str) -> list[tuple[str, str]]:
    sources = sorted(glob(f"{folder}/*.c"))
    return [(x, level) for x in sources for level in (LEVELS if ".level." in x else ["any"])]


def module(folder: str) -> Extension:
    return Extension(
        f"mqsig._native.{os.path.basename(folder)}",
        sources=[f"{folder}/bindings.pyx"],
        include_dirs=[folder, *SHARED],
        extra_compile_args=FLAGS,
        extra_link_args=["-pthread"],
    )


modules = [module(os.path.dirname(path)) for path in sorted(glob("native/*/bindings.pyx"))]
# With Cython's default, `Field.echelon(None, ...)` would run on whatever is passed as `self`.
DIRECTIVES = {"binding": False}
# Cython copies headers there, and an old copy would hide the real one.
shutil.rmtree("build/cython", ignore_errors=True)
setup(
    cmdclass={"build_ext": Build},
    ext_modules=cythonize(
        modules, build_dir="build/cython", include_path=SHARED, compiler_directives=DIRECTIVES
    ),
)
