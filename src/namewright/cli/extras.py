"""What the commands that make and measure a model share."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from namewright.errors import NamewrightError

LOG_SECONDS = 30


@contextmanager
def training_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise NamewrightError(
            f"this command needs {error.name}; install the train extra: pip install '.[train]' in a checkout"
        ) from error


def listed(counts: Counter[str]) -> str:
    return ", ".join(f"{count:,} {what}" for what, count in counts.most_common()) or "none"
