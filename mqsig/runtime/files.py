"""Reading with a size limit, and writing that loses nothing."""

import os
import secrets
from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

import webencodings

PathLike: TypeAlias = str | os.PathLike[str]


def read_bytes(path: PathLike, limit: int, what: str, opener: Callable[..., Any] = open) -> bytes:
    """Return a file's bytes, or raise ValueError if there are more than `limit`."""
    with opener(Path(path), "rb") as file:
        if os.fstat(file.fileno()).st_size <= limit:
            # In megabytes: one read(limit) reserves it all, which `ulimit -v` refuses.
            data = b"".join(islice(iter(lambda: file.read(2**20), b""), limit // 2**20 + 1))
            if len(data) <= limit:
                return data
    raise ValueError(f"{path} is too long for {what}: the limit is {limit} bytes")


def decoded(data: bytes, errors: str = "replace") -> str:
    """Return text in UTF-8, or in what its byte-order mark says. PowerShell writes UTF-16."""
    return webencodings.decode(data, "utf-8", errors)[0]


def check_writable(paths: Iterable[Path], *, force: bool, inputs: Iterable[Path] = ()) -> None:
    """Refuse outputs that cannot or must not be written, before any work is spent on them."""
    inputs = [path for path in inputs if path.exists()]
    for path in paths:
        folder = path.resolve().parent
        if path.exists():
            if not path.is_file():
                raise ValueError(f"{path} is not a regular file")
            if any(path.samefile(source) for source in inputs):
                raise ValueError(f"{path} is also an input; choose another output")
            if not force:
                raise FileExistsError(f"{path} exists; overwrite it with `force=True`")
        if not folder.is_dir():
            raise FileNotFoundError(f"the folder {path.parent} does not exist")
        if not os.access(folder, os.W_OK):
            raise PermissionError(f"the folder {path.parent} is not writable")


def check_folder(paths: list[Path], *, force: bool) -> None:
    """Do that for the files of one folder, which need not exist yet."""
    if (folder := paths[0].parent).is_dir():
        check_writable(paths, force=force)
    elif folder.exists():
        raise ValueError(f"{folder} is not a folder")


def write_files(
    contents: Mapping[Path, bytes | Iterable[bytes]], *, force: bool, private: Iterable[Path] = ()
) -> None:
    """Write whole files or nothing: none takes its name until all are on the disk."""
    check_writable(contents, force=force)
    private = set(private)
    staged: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            target = path.resolve()
            draft = staged[target] = target.with_name(f".mqsig-{secrets.token_hex(8)}.tmp")
            mode = 0o600 if path in private else 0o666
            with os.fdopen(
                os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb"
            ) as file:
                file.writelines([content] if isinstance(content, bytes) else content)
                file.flush()
                os.fsync(file.fileno())
        check_writable(contents, force=force)  # writing may have taken minutes
        for target, draft in staged.items():
            draft.replace(target)
    finally:
        for draft in staged.values():
            draft.unlink(missing_ok=True)
