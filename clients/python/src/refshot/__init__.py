"""Reference shots of PS2-style frames, from a refshot daemon, as NumPy arrays."""

from .client import Client, Map
from .errors import Error, Unreachable
from .references import References
from .shot import Shot

__all__ = ["Client", "Error", "Map", "References", "Shot", "Unreachable"]
