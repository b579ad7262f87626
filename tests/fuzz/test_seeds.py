import pytest

from tests.fuzz.targets import areas, attempt, targets_of


@pytest.mark.parametrize("area", areas())
def test_seeds_whole_or_cut_are_read_or_refused_with_a_message(area):
    for target, seeds in targets_of(area).values():
        assert seeds
        for seed in seeds:
            attempt(target, seed)
            attempt(target, seed[: len(seed) * 2 // 3])
