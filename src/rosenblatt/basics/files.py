"""Writing a file so that it is never seen half written."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from rosenblatt.basics.errors import InputError
from rosenblatt.basics.language import tr


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Open a file that takes the place of `path` only when the block ends without an error."""
    target = Path(path).resolve()
    if Path(path).exists() and not Path(path).is_file():  # A device or pipe must not be renamed over.
        with Path(path).open("wb") as file:
            yield file
        return
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        draft.unlink(missing_ok=True)


def check_output(output: str | None, *inputs: str | None) -> None:
    """Refuse, before any work is done, an output that has no folder or is one of the inputs."""
    if output is None:
        return
    path = Path(output)
    if path.is_dir():
        raise InputError(tr("Cannot write {path}: it is a folder.", path=output))
    if not path.resolve().parent.is_dir():
        raise InputError(tr("Cannot write {path}: its folder does not exist.", path=output))
    if path.exists() and any(name and Path(name).exists() and path.samefile(name) for name in inputs):
        raise InputError(tr("{path} is an input. Choose another name for the output.", path=output))
