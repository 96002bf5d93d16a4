import pytest

from support.gold import Team


@pytest.fixture
def team(album):
    return Team(album)
