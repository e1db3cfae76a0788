import pickle
import subprocess
from pathlib import Path

import numpy as np
import pytest

import kado
from conftest import ENDGAME, ROOT, random_game


def check(data: kado.Dataset) -> None:
    """Every row describes its own position."""
    engine, planes, mask, policy = kado.Engine(), data.planes(), data.legal_mask(), data.policy()
    assert len(data) == sum(move != "0000" for game in data.games for move in game.moves)
    assert np.allclose(policy.sum(axis=1), 1, atol=1e-4)
    assert not policy[~mask].any()
    for i in range(len(data)):
        board, game = data.board(i), data.games[data.game[i]]
        assert np.array_equal(planes[i], board.planes())
        assert np.array_equal(mask[i], board.legal_mask())
        assert mask[i, data.best[i]]
        assert kado.code(data.played[i]) == game.moves[data.ply[i]]
        assert kado.code(data.top_actions[i, 0]) == next(iter(engine.policy(board)))
        if game.finished:
            margin = game.score[board.to_move] - game.score[1 - board.to_move]
            assert (data.margin[i], data.outcome[i]) == (margin, np.sign(margin))


def test_self_play() -> None:
    data = kado.self_play(4, nodes=30, seed=1, threads=3)
    check(data)
    assert len({game.key() for game in data.games if game.finished}) == 4
    assert pickle.dumps(data) == pickle.dumps(kado.self_play(4, nodes=30, seed=1, threads=1))
    # A game's last position is nearly always solved.
    engine, ends = kado.Engine(), np.flatnonzero(np.diff(data.game, append=-1))
    assert any(data.value[last] == engine.solve(data.board(last)).margin for last in ends)


def test_records(tmp_path: Path) -> None:
    games = [random_game(1), kado.Board(ENDGAME + " edn0"), random_game(2)]
    (tmp_path / "games.blksgf").write_text("".join(game.to_sgf() for game in games))
    data = kado.dataset(tmp_path / "games.blksgf", nodes=50, limit=2, top=4)
    check(data)
    assert (data.games, data.top_actions.shape[1]) == (games[:2], 4)
    assert np.array_equal(np.isnan(data.outcome), data.game == 1)


def test_a_result_folder() -> None:
    folder = ROOT / "tests/tournament/fixtures/format-1"
    data = kado.dataset(str(folder), nodes=10)
    check(data)
    assert len(data.games) == len((folder / "games.jsonl").read_text().splitlines())


def test_a_training_folder(program: str, tmp_path: Path) -> None:
    command = [program, "train", "play", "--games", "3", "--nodes", "10", "--out", tmp_path]
    subprocess.run(command, check=True)
    [games] = tmp_path.glob("games/*.play")
    data = kado.dataset(tmp_path)
    check(data)
    assert len(data.games) == 3
    assert len(kado.dataset(tmp_path, limit=1).games) == 1
    games.write_bytes(games.read_bytes()[:-1])
    with pytest.raises(ValueError, match=games.name):
        kado.dataset(tmp_path)


def test_picking_rows() -> None:
    data = kado.dataset(random_game(1), nodes=1)
    for rows in [slice(2, 9, 3), [5, 1, 5], data.ply > 20, [-1], slice(0)]:
        assert np.array_equal(data[rows].planes(), data.planes()[rows])
        assert np.array_equal(data[rows].policy(), data.policy()[rows])
    assert list(data[3].ply) == [3]
    assert np.array_equal(pickle.loads(pickle.dumps(data)).planes(), data.planes())
    assert len(kado.dataset([])) == 0
