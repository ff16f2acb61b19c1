"""What the renamer needs of Python."""

from namewright.languages.python.binder import bind
from namewright.languages.python.functions import PYTHON
from namewright.languages.python.hazards import find_hazards, is_reserved
from namewright.languages.python.machine_made import looks_machine_made
from namewright.languages.python.parser import parse
from namewright.languages.scoping import Scoping

SCOPING = Scoping(PYTHON, parse, bind, find_hazards, looks_machine_made, is_reserved)
