"""The eight symmetries of the board, numbered as the orientations of a code."""

from functools import cache
from typing import Any, Final, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kado import _kado

SYMMETRIES: Final = (0, 3, 4, 7)
"""Those that keep the pair of start cells: none, the diagonal, a half turn, the other diagonal."""

_Scalar = TypeVar("_Scalar", bound=np.generic)

# For each symmetry: whether it transposes, and then the steps along the rows and the columns.
_STEPS: Final = (
    (False, 1, 1),
    (False, 1, -1),
    (True, 1, -1),
    (True, 1, 1),
    (False, -1, -1),
    (False, -1, 1),
    (True, -1, 1),
    (True, -1, -1),
)


def transform_planes(planes: NDArray[_Scalar], symmetry: int) -> NDArray[_Scalar]:
    """The image of planes of shape (..., 14, 14, C)."""
    if symmetry not in range(len(_STEPS)):
        raise ValueError(f"symmetry must be from 0 to 7, not {symmetry}")
    if planes.shape[-3:-1] != (14, 14):
        raise ValueError(f"expected planes of shape (..., 14, 14, C), not {planes.shape}")
    transposes, rows, columns = _STEPS[symmetry]
    image = planes.swapaxes(-3, -2) if transposes else planes
    return image[..., ::rows, ::columns, :].copy()


def transform_actions(actions: ArrayLike, symmetry: int) -> NDArray[np.int64]:
    """The image of each action. The pass is its own."""
    return look_up(_images(symmetry), actions)


def transform_policy(policy: NDArray[_Scalar], symmetry: int) -> NDArray[_Scalar]:
    """The image of masks or policies of shape (..., 13730)."""
    if policy.shape[-1:] != (_kado.ACTIONS,):
        raise ValueError(f"expected an array of shape (..., {_kado.ACTIONS}), not {policy.shape}")
    image = np.empty_like(policy)
    image[..., _images(symmetry)] = policy
    return image


def look_up(table: NDArray[np.int64], actions: ArrayLike) -> NDArray[np.int64]:
    """`table[actions]`, where a negative action is an error and does not count from the end."""
    indices: NDArray[Any] = np.asarray(actions)
    if indices.size and indices.dtype.kind not in "iu":
        raise TypeError(f"actions must be integers, not {indices.dtype}")
    if np.any((indices < 0) | (indices >= len(table))):
        raise ValueError(f"actions run from 0 to {len(table) - 1}")
    return table[indices.astype(np.intp)]


_images = cache(_kado.action_images)
