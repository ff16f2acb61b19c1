"""This file puts the folder on the import path, so that tests anywhere under it can import its helpers."""

import pytest

pytest.register_assert_rewrite("engine")
