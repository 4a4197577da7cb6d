"""Two of R's example data sets."""

from importlib.resources import files

import pandas as pd

from rbridge_dendro.core.dist import Dist

__all__ = ["eurodist", "usarrests"]


def usarrests() -> pd.DataFrame:
    """Arrests per 100,000 residents, and per cent urban population, in the US states in 1973.

    From R's datasets package, after McNeil, Interactive Data Analysis (1977). Sources: World
    Almanac and Book of Facts 1975, and Statistical Abstracts of the United States 1975.
    """
    return _read("usarrests.csv")


def eurodist() -> Dist:
    """Road distances in km between 21 cities in Europe.

    From R's datasets package. Source: Crystal (ed.), The Cambridge Encyclopaedia (1990).
    """
    from rbridge_dendro.distance.as_dist import as_dist

    return as_dist(_read("eurodist.csv"))


def _read(name: str) -> pd.DataFrame:
    with (files(__name__) / name).open("rb") as file:
        return pd.read_csv(file, index_col=0)
