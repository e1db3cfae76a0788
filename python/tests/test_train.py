import json
import lzma
import re
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import kado
from conftest import EXAMPLES, ROOT, random_positions
from kado import _kado
from kado.train.options import Sizes, parse

torch = pytest.importorskip("torch")

from kado.train import losses, weights  # noqa: E402
from kado.train.folder import Folder  # noqa: E402
from kado.train.model import Tower  # noqa: E402
from kado.train.rows import Rows  # noqa: E402

CPU = torch.device("cpu")
TEACHER = ROOT / "python/towers/teacher.npz"
SAMPLE = Path(__file__).parent / "samples/version-1.npz"
ONE_CORE = ["--device", "cpu", "--threads", "1"]
QUICK = [*ONE_CORE, "--nodes", "4", "--parallel", "8", "--batch", "32"]


def command(*arguments: object) -> list[str]:
    return [sys.executable, "-m", "kado.train", *map(str, arguments)]


def train(*arguments: object) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command(*arguments), capture_output=True, text=True, check=False)


def reports(folder: Path) -> list[dict[str, Any]]:
    file = folder / "progress.jsonl"
    return [json.loads(line) for line in file.read_text().splitlines()] if file.exists() else []


def samples(count: int) -> Rows:
    replay, rows = _kado.Replay(100, 100, 1, None), Rows(count, CPU)
    replay.play(20, 8, 1)
    replay.draw(rows.writable().numpy(), 1)
    return rows


@pytest.mark.parametrize("sizes", [None, Sizes(48, 16, 3, 16, 48)])
def test_rust_plays_the_network_that_pytorch_fits(sizes: Sizes | None, tmp_path: Path) -> None:
    torch.manual_seed(1)
    tower = Tower(sizes) if sizes else weights.load(TEACHER)
    if sizes:
        torch.nn.init.normal_(tower.layers["values"].weight, std=0.05)
        for layer in tower.layers.values():
            torch.nn.init.normal_(layer.bias, std=0.1)
    weights.save_tower(tower, tmp_path / "it.tower")
    boards = list(random_positions(1))[:-1]
    inputs = Rows.of(boards, CPU)
    with torch.no_grad():
        outputs = tower(inputs)
        reloaded = weights.load(tmp_path / "it.tower")(inputs)
    assert torch.allclose(outputs.score, reloaded.score, atol=0.5)
    for row, (score, logits) in enumerate(_kado.ask_tower(tmp_path / "it.tower", boards)):
        places = inputs.places[row][inputs.is_legal[row]].tolist()
        assert sorted(places) == sorted(logits)
        assert len(places) == sum(move != "0000" for move in boards[row].legal_moves())
        assert score == pytest.approx(outputs.score[row].item(), abs=0.5)
        theirs = torch.tensor([logits[place] for place in places]).softmax(0)
        assert (theirs - outputs.logits[row, : len(places)].softmax(0)).abs().sum() < 0.1


def test_samples_have_the_targets_that_the_teacher_expects() -> None:
    rows = samples(96)
    inputs, targets = rows.inputs(), rows.targets()
    with torch.no_grad():
        found = losses.from_games(weights.load(TEACHER), inputs, targets)
    assert found["policy"] < 3
    assert found["value"] < 0.15
    assert found["owners"] < 0.5
    # The mover keeps the squares that it has.
    assert (targets.owners[inputs.planes[:, 0] == 1] == 1).all()


def test_a_minute_of_training_leaves_a_tower_that_plays(program: str, tmp_path: Path) -> None:
    result = train("--out", tmp_path, "--time", "60s", "--size", "16x2", *ONE_CORE)
    assert result.returncode == 0, result.stderr
    assert re.search(r"against Kado at 32 nodes to 32: [\d.]+% .* of 64 games", result.stdout)
    tower = tmp_path / "best.tower"

    # However slow the machine is, it then takes steps enough to learn something.
    if reports(tmp_path)[-1]["steps"] < 60:
        train("--out", tmp_path, "--steps", 100, "--match-games", 0, *ONE_CORE)
    rows = samples(256)
    inputs, targets = rows.inputs(), rows.targets()
    with torch.no_grad():
        trained = losses.from_games(weights.load(tower), inputs, targets)
        untrained = losses.from_games(Tower(weights.load(tower).sizes), inputs, targets)
    assert trained["policy"] < untrained["policy"] - 0.5

    engine = kado.Engine(tower=tower, nodes=3000, book=False, seed=1)
    opening = kado.Board("65u0 aau0")
    assert engine.search(opening) != kado.Engine(tower=False, nodes=3000).search(opening)
    assert kado.play_game(engine, kado.Engine(level=2, seed=1)).winner == 0
    assert len(kado.self_play(2, nodes=4, tower=tower).games) == 2

    # The fast network learns from the same games.
    assert len(kado.dataset(tmp_path, limit=3).games) == 3
    fit = [program, "train", "fit", tmp_path, "--positions", "2000", "--out", tmp_path / "it.net"]
    subprocess.run(fit, check=True)


def test_a_killed_run_goes_on_from_its_last_checkpoint(tmp_path: Path) -> None:
    arguments = ["--out", tmp_path, "--from", SAMPLE, *QUICK]
    arguments += ["--checkpoint-every", "0.5s", "--match-games", "0"]
    for stop, status in [(signal.SIGKILL, -9), (signal.SIGTERM, 143)]:
        before = reports(tmp_path)
        steps = before[-1]["steps"] if before else 0
        with subprocess.Popen(command(*arguments), stdout=subprocess.DEVNULL) as run:
            try:
                while not any(report["steps"] > steps for report in reports(tmp_path)):
                    assert run.poll() is None
                    time.sleep(0.1)
                with pytest.raises(ValueError, match="another run is at work"):
                    _kado.Claim(tmp_path)
            finally:
                run.send_signal(stop)
        assert run.returncode == status
        assert reports(tmp_path)[: len(before)] == before
    last, data = reports(tmp_path)[-1], kado.dataset(tmp_path)
    assert len(data.games) >= last["games"] > before[-1]["games"]
    assert all(game.finished for game in data.games)
    assert (tmp_path / "unfinished/0-0.play").exists()


def in_two_processes(*arguments: object) -> str:
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node", "2"]
    torchrun += ["--rdzv-backend", "c10d", "--rdzv-endpoint", "127.0.0.1:0"]
    torchrun += ["--local-addr", "127.0.0.1", *map(str, arguments)]
    result = subprocess.run(torchrun, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_a_closed_cluster_leaves_no_process_group_behind(tmp_path: Path) -> None:
    script = tmp_path / "close.py"
    script.write_text("""
import torch, weakref
from kado.train.cluster import Cluster
cluster = Cluster("cpu")
group = weakref.ref(torch.distributed.group.WORLD)
torch.optim.AdamW([torch.ones(1, requires_grad=True)])
cluster.close()
print("gone" if group() is None else "alive")
""")
    assert in_two_processes(script).count("gone") == 2


def test_two_processes_distil_one_student(tmp_path: Path) -> None:
    arguments = ["--out", tmp_path, "--steps", "20", "--teacher", SAMPLE]
    arguments += ["--size", "16x1", "--match-games", "4", *QUICK]
    assert in_two_processes("-m", "kado.train", *arguments).count("the tower is in") == 1
    assert reports(tmp_path)[-1]["match"]["games"] == 4
    assert weights.load(tmp_path / "latest.tower").sizes[:3] == (16, 16, 1)
    assert {file.stem[-1] for file in tmp_path.glob("games/*.play")} == {"0", "1"}


def test_a_folder_of_the_first_version_resumes(tmp_path: Path) -> None:
    checkpoint = lzma.decompress(SAMPLE.with_suffix(".pt.xz").read_bytes())
    (tmp_path / "checkpoint.pt").write_bytes(checkpoint)
    learner, progress = Folder(tmp_path, 0).load(CPU)
    assert learner.steps == progress.reports[-1]["steps"] > 0
    (tmp_path / "checkpoint.pt").write_bytes(checkpoint[:1000])
    with pytest.raises(ValueError, match="not a whole checkpoint"):
        Folder(tmp_path, 0).load(CPU)
    (tmp_path / "checkpoint.pt").rename(tmp_path / "best.tower")
    with pytest.raises(ValueError, match="no checkpoint"):
        Folder(tmp_path, 0)


def test_weights_keep_their_values_and_bad_files_are_named(tmp_path: Path) -> None:
    tower = weights.load(SAMPLE)
    weights.save_archive(tower, tmp_path / "it.npz")
    again = weights.load(tmp_path / "it.npz")
    assert all(map(torch.equal, tower.parameters(), again.parameters()))
    np.savez(tmp_path / "other.npz", numbers=[1])
    with pytest.raises(ValueError, match=r"other\.npz has the format None"):
        weights.load(tmp_path / "other.npz")
    with pytest.raises(ValueError, match="not a Kado tower"):
        weights.load(ROOT / "engine/data/kado.net")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--size 20x2", "multiples of 16"),
        ("--size big", "a size such as"),
        ("--time 60", "a time such as"),
        ("--pace nan", "a number from 0"),
        ("--player teacher", "needs --teacher"),
    ],
)
def test_bad_options(arguments: str, cause: str, capsys: pytest.CaptureFixture[str]) -> None:
    with pytest.raises(SystemExit):
        parse(["--out", "unused", *arguments.split()])
    assert cause in capsys.readouterr().err


def test_a_data_loaders_workers_get_every_row() -> None:
    data = kado.self_play(2, nodes=10, seed=1)
    batches = list(torch.utils.data.DataLoader(data, batch_size=20, num_workers=2))
    for name, array in data.arrays().items():
        assert np.array_equal(torch.cat([batch[name] for batch in batches]), array)


def test_a_network_of_the_users_own_beats_level_3() -> None:
    example = EXAMPLES / "own_network.py"
    assert len(example.read_text().splitlines()) < 80
    result = subprocess.run([sys.executable, example], capture_output=True, text=True, check=True)
    assert int(re.search(r"won (\d+) of 30", result.stdout)[1]) > 17
