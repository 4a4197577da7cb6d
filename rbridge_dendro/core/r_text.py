"""Numbers written as R writes them."""

import math


def format_number(value: float, digits: int = 7, penalty: int = 0) -> str:
    """The fewest digits that show `digits` significant ones, in the narrower notation.

    `penalty` is R's option `scipen`.
    """
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "Inf" if value > 0 else "-Inf"
    mantissa, exponent = f"{value + 0.0:.{digits - 1}e}".split("e")
    if "." in mantissa:
        mantissa = mantissa.rstrip("0").rstrip(".")
    decimals = len(mantissa.partition(".")[2]) - int(exponent)
    fixed, scientific = f"{value + 0.0:.{max(decimals, 0)}f}", f"{mantissa}e{exponent}"
    return fixed if len(fixed) <= len(scientific) + penalty else scientific
