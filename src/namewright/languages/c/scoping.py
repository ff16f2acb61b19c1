"""How C's variables are found and named."""

from namewright.languages.c.binder import bind
from namewright.languages.c.functions import C
from namewright.languages.c.hazards import find_hazards
from namewright.languages.c.library import is_reserved
from namewright.languages.c.machine_made import looks_machine_made
from namewright.languages.c.reading import parse
from namewright.languages.scoping import Scoping

SCOPING = Scoping(C, parse, bind, find_hazards, looks_machine_made, is_reserved)
