"""Published bundles to measure on. None of their code is run."""

import subprocess
import tarfile
from pathlib import Path


def download(package: str, members: list[str], folder: Path) -> list[Path]:
    """Just these files of an npm package."""
    archive = subprocess.check_output(["npm", "pack", "--silent", package], cwd=folder, text=True).strip()
    paths = [folder / Path(member).name for member in members]
    with tarfile.open(folder / archive) as files:
        for member, path in zip(members, paths, strict=True):
            path.write_bytes(files.extractfile(f"package/{member}").read())
    return paths
