"""diecast-cli import, on Debian's assimp-testmodels."""

from pathlib import Path

import pytest
from pytest import approx

from tabletop import cut, is_closed

MODELS = Path("/usr/share/assimp/models")
