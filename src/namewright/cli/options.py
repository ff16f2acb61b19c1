"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Jobs = Annotated[
    int | None, typer.Option("--jobs", "-j", min=1, help="Processes to use. One per core by default.")
]
ModelFile = Annotated[
    Path | None, typer.Option("--model", help="A model from `namewright train`, not the default.")
]
