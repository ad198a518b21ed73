"""Numbers as people write them: with decimal commas, thousands marks, currencies and percents."""

MAX_LENGTH = 400
CURRENCIES = ("$", "\u20ac", "\u00a3")
SIGNS = ("-", "+")
SPACERS = (" ", "'", "\u00a0", "\u202f")  # between thousands, under either decimal mark


def read_number(text: str, decimal_mark: str) -> "float | None":
    """None if it is no number. The decimal mark, or "", settles a text such as 3,750."""
    by_point, by_comma = value_under(text, "."), value_under(text, ",")
    if by_point is None:
        return by_comma
    if by_comma is None or by_comma == by_point:
        return by_point
    if decimal_mark == ",":
        return by_comma
    if decimal_mark == "." or "," not in text:
        return by_point
    raise ValueError("%r could be %g or %g; use . as the decimal mark" % (text, by_point, by_comma))


def value_under(text: str, decimal_mark: str) -> "float | None":
    """The number that a text is if this is its decimal mark, or None."""
    if len(text) >= MAX_LENGTH:
        return None
    sign, size = _sign_and_size(text.replace("\u2212", "-"))
    mantissa, *exponents = size.replace("E", "e").split("e")
    grouped, *fractions = mantissa.split(decimal_mark)
    whole = _ungrouped(grouped, "," if decimal_mark == "." else ".")
    powers = [power[1:] if power[:1] in SIGNS else power for power in exponents]
    if not all(digits.isdigit() for digits in [whole + "".join(fractions)] + powers):
        return None
    try:  # which refuses a second decimal mark or exponent
        return float("e".join([sign + ".".join([whole] + fractions)] + exponents))
    except ValueError:
        return None


def _sign_and_size(text: str) -> "tuple[str, str]":
    """A currency may stand on either side of the sign, or like a percent at the end."""
    if text[:1] in CURRENCIES and text[1:].lstrip()[:1] in SIGNS:
        text = text[1:].lstrip()
    sign = text[0] if text[:1] in SIGNS else ""
    size = text[len(sign) :]
    size = size[1:] if size[:1] in CURRENCIES else size
    size = size[:-1] if size[-1:] in CURRENCIES + ("%",) else size
    size = size[:-1] if size[-1:] in SPACERS[2:] else size
    return sign, size.strip()


def _ungrouped(whole: str, thousands_mark: str) -> str:
    """Without its thousands marks, if they stand where they should."""
    marked = whole
    for spacer in SPACERS:
        marked = marked.replace(spacer, thousands_mark)
    first, *groups = marked.split(thousands_mark)
    is_sound = 0 < len(first) <= 3 and first[0] != "0" and all(len(own) == 3 for own in groups)
    return first + "".join(groups) if is_sound else whole
