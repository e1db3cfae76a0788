from pathlib import Path

from conftest import ROOT
from timings.__main__ import TABLES
from timings.case import duration
from timings.workshop import Workshop


def test_every_timed_call_works_and_has_its_row_in_the_manual(program: str, tmp_path: Path) -> None:
    manual = (ROOT / "docs" / "performance.md").read_text()
    shop = Workshop(program, tmp_path, seed=1)
    for cases in TABLES.values():
        for case in cases(shop):
            case.prepare(case.sizes[0])()
            assert f"| {case.name} | {case.inputs()} |" in manual


def test_a_time_has_two_digits_and_a_unit_that_suits_it() -> None:
    times = [duration(seconds) for seconds in (4.56e-7, 0.000996, 0.1234, 12.5001)]
    assert times == ["0.46 µs", "1 ms", "120 ms", "13 s"]
