import zlib

import numpy as np
import pytest

import kado
from conftest import random_positions

ALL = np.arange(kado.ACTIONS)


def test_actions_follow_the_codes_of_lowest_orientation_and_end_in_the_pass() -> None:
    lowest: dict[frozenset[tuple[int, int]], str] = {}
    digits, pieces = "123456789abcde", "abcdefghijklmnopqrstu"
    for code in (f"{x}{y}{p}{o}" for o in range(8) for x in digits for y in digits for p in pieces):
        try:
            lowest.setdefault(frozenset(kado.cells(code)), code)
        except ValueError:
            continue
    codes = [*sorted(lowest.values()), "0000"]
    assert len(codes) == kado.ACTIONS == kado.PASS + 1 == 13_730
    assert [kado.code(action) for action in ALL] == codes
    assert [kado.action(code) for code in codes] == list(ALL)


def test_every_spelling_gives_the_same_move() -> None:
    for spelling in ["56u0", "56U5", " 56u7\n", "E10,e8,d9,e9,f9", np.int16(kado.action("56u0"))]:
        assert kado.code(spelling) == "56u0"
    assert kado.to_gtp("56u0") == "e8,d9,e9,f9,e10"
    assert kado.cells("56b0") == [(5, 4), (6, 4)]
    assert {kado.action(text) for text in ["0000", "----", kado.to_gtp(kado.PASS)]} == {kado.PASS}


@pytest.mark.parametrize(
    ("move", "cause"),
    [
        ("", "four characters"),
        ("56v0", "pieces run from a to u"),
        ("11u0", "off the board"),
        ("a1,c3", "do not form a piece"),
        ("５６t２", "column and row"),  # noqa: RUF001
        ("\ud800", "surrogates"),
        (-1, "actions run from 0 to 13729"),
        (13_730, "actions run from 0 to 13729"),
        (10**30, "actions run from 0 to 13729"),
    ],
)
def test_a_bad_move_names_its_fault(move: str | int, cause: str) -> None:
    with pytest.raises(ValueError, match=cause):
        kado.code(move)


@pytest.mark.parametrize("move", [None, 1.0, b"56t2"])
def test_a_move_of_another_type_is_refused(move: object) -> None:
    with pytest.raises(TypeError, match="a move is a code"):
        kado.code(move)


@pytest.mark.parametrize("symmetry", range(8))
def test_planes_actions_and_policies_turn_together(symmetry: int) -> None:
    def drawing(action: int) -> np.ndarray:
        plane = np.zeros((14, 14, 1), bool)
        plane[tuple(np.transpose(kado.cells(action)))] = True
        return plane

    images = kado.transform_actions(ALL, symmetry)
    assert sorted(images) == list(ALL)
    assert images[kado.PASS] == kado.PASS
    assert np.array_equal(kado.transform_policy(ALL, symmetry)[images], ALL)
    for action in range(0, kado.PASS, 97):
        image = kado.transform_planes(drawing(action), symmetry)
        assert np.array_equal(image, drawing(images[action]))


@pytest.mark.parametrize("symmetry", kado.SYMMETRIES)
def test_a_transformed_board_has_the_transformed_arrays(symmetry: int) -> None:
    for board in random_positions(symmetry):
        image = board.transformed(symmetry)
        assert np.array_equal(image.planes(), kado.transform_planes(board.planes(), symmetry))
        assert np.array_equal(
            image.legal_mask(), kado.transform_policy(board.legal_mask(), symmetry)
        )


def test_bad_symmetries_and_arrays_are_refused() -> None:
    board = kado.Board()
    for call, cause in [
        (lambda: board.transformed(1), "keep the start cells"),
        (lambda: kado.transform_planes(board.planes(), -1), "from 0 to 7"),
        (lambda: kado.transform_planes(board.planes().T, 1), "shape"),
        (lambda: kado.transform_policy(board.legal_mask(), 8), "from 0 to 7"),
        (lambda: kado.transform_policy(np.zeros(17_837), 1), "shape"),
        (lambda: kado.transform_actions([-1], 1), "actions run from 0"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()


def test_alphablokus_actions() -> None:
    wide = kado.alphablokus.encode(ALL)
    assert wide[kado.action("a1")] == 0
    assert wide[kado.action("a14")] == 13 * 14 * 91
    assert wide[kado.PASS] == kado.alphablokus.PASS == 17_836
    # The checksum of what AlphaBlokus's own translator gives for the cells of each action.
    assert zlib.crc32(wide.astype("<u2").tobytes()) == 0x9E37961D
    narrow = kado.alphablokus.decode(np.arange(kado.alphablokus.ACTIONS))
    assert np.array_equal(narrow[wide], ALL)
    assert np.count_nonzero(narrow == -1) == 4107
