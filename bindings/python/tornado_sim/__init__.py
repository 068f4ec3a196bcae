"""A tornado tears a town apart, with the same result to the bit on every machine.

Units are metres, seconds and newtons, and y is up. Bad input raises ValueError.
"""

from tornado_sim._native import Picture, Scene, World
from tornado_sim._sweep import sweep

__all__ = ["Picture", "Scene", "World", "sweep"]
