import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

EDGES = [0, 10, 32, 33, 126, 127, 128, 160, 161, 172, 173, 174, 255]
SAMPLES = [b"", *(bytes([byte]) for byte in EDGES), bytes(range(256))]


@pytest.mark.points(1)
def test_visible_bytes(student):
    """A visible byte keeps its own character."""
    assert student.to_symbols(b"Az09") == "Az09"
    assert student.to_symbols(bytes([200, 233])) == "Èé"


@pytest.mark.points(2)
@pytest.mark.parametrize("data", SAMPLES)
def test_every_byte(student, reference, data):
    """Each of the 256 bytes has GPT-2's symbol."""
    assert student.to_symbols(data) == reference.to_symbols(data)


@pytest.mark.points(2)
@pytest.mark.parametrize("data", SAMPLES)
def test_every_symbol(student, reference, data):
    """Each of the 256 symbols turns back into its byte."""
    assert student.to_bytes(reference.to_symbols(data)) == data


@pytest.mark.points(2)
def test_round_trip(student):
    """Your `to_bytes` undoes your `to_symbols`, whichever symbols that gives."""
    data = bytes(range(256))
    symbols = student.to_symbols(data)
    assert isinstance(symbols, str), "to_symbols must return a string"
    assert "\n" not in symbols, "a line break needs a visible symbol"
    assert student.to_bytes(symbols) == data


@pytest.mark.points(1)
@settings(max_examples=10)
@given(st.binary(min_size=2, max_size=12))
def test_any_bytes(student, reference, data):
    """Any bytes can be spelled and read back, whether or not they are valid UTF-8."""
    symbols = reference.to_symbols(data)
    assert student.to_symbols(data) == symbols
    assert student.to_bytes(symbols) == data
