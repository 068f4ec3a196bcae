from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, ClassVar, TypeAlias, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

__all__ = ["Picture", "Scene", "World"]

_Columns: TypeAlias = dict[str, NDArray[Any]]

@final
class Scene:
    """What is to be simulated. Its pickle holds the models and maps that it names."""

    __hash__: ClassVar[None]  # type: ignore[assignment]
    def __new__(cls, keys: Mapping[str, object]) -> Scene:
        """From the keys of a scene file."""
    @staticmethod
    def open(name: str | PathLike[str]) -> Scene:
        """A built-in scene, a scene file, a model or a map."""
    @staticmethod
    def from_toml(text: str) -> Scene: ...
    def to_toml(self) -> str: ...
    def to_dict(self) -> dict[str, Any]: ...
    @property
    def seed(self) -> int: ...
    def set(self, key: str, value: object) -> None:
        """Gives a key a value, as in `set("tornado.0.ef", 4)`."""
    def changed(self, changes: Mapping[str, object]) -> Scene:
        """A copy in which these keys have these values."""

@final
class World:
    """A running simulation. Its pickle is a snapshot. Only one thread may change it at a time."""

    def __new__(cls, scene: Scene, *, threads: int | None = None) -> World:
        """It uses every core unless told otherwise."""
    @staticmethod
    def from_snapshot(snapshot: bytes, *, threads: int | None = None) -> World: ...
    def snapshot(self) -> bytes:
        """The contents of a `.snapshot` file."""
    @property
    def ticks(self) -> int: ...
    @property
    def seconds(self) -> float: ...
    @property
    def hash(self) -> str:
        """A fingerprint of the whole state, as 16 hex digits."""
    @property
    def warnings(self) -> list[str]:
        """What is doubtful about its scene, and what has gone amiss in its run."""
    def _notices(self) -> list[str]: ...
    def run(self, ticks: int) -> None:
        """Does so many ticks of 0.02 s. Other threads run meanwhile, and Ctrl-C leaves it whole, between two ticks."""
    def watch(self, name: str, ticks: int) -> _Columns:
        """Runs, and gives a roof's or a bar's `seconds`, `force`, `strength`, `weight`, `load` and `wind_speed`."""
    def set(self, key: str, value: object) -> None:
        """Changes a key of its scene from the next tick on."""
    def steer_tornado(self, index: int, x: float, z: float, speed: float) -> None: ...
    def cut(self, bar: int) -> None: ...
    def take(self) -> Scene:
        """A scene that plays this run again."""
    def bars(self) -> _Columns:
        """Each bar's `id`, `name`, `ends` (n, 2, 3), `force`, which is positive in tension, and `load`."""
    def poses(self) -> _Columns:
        """Each rigid piece's `kind`, `id`, `position` (n, 3), `rotation` (n, 4: x, y, z, w) and `scale` (n, 3)."""
    def wind(self, at: ArrayLike) -> NDArray[np.float32]:
        """The wind's velocity at places whose last axis is x, y and z, in the same shape."""
    def breaks(self) -> _Columns:
        """Those of the last `run` or `watch`: `tick`, `bar`, `x`, `y`, `z`, `name`, `force` and `cause`."""
    def damage(self) -> _Columns:
        """A row for each building, with the columns of the command line's `--buildings`."""
    def picture(self, size: Sequence[int] = ..., *, colour: str = "natural", quality: str = "medium") -> Picture:
        """From the scene's camera, at 960 by 540 by default. With no graphics driver it raises RuntimeError."""

@final
class Picture:
    """A notebook shows it."""

    @property
    def pixels(self) -> NDArray[np.uint8]:
        """Rows from the top, of red, green, blue and alpha."""
    def save(self, path: str | PathLike[str]) -> None:
        """As a PNG."""
    def _repr_png_(self) -> bytes: ...
