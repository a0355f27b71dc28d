"""Libraries' values that travel as copies: dates, fractions, DataFrames, Tables and tensors.

Each is taken apart into the name of a builder and its arguments: `date(2027, 1, 2)` becomes
`["date", "2027-01-02"]`. The arguments may be a student's, so a builder only calls constructors
that check them, and none that would open a file or import a module that they name.
"""

import datetime
import re
import sys
from collections import deque
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from importlib import import_module
from typing import Any

Parts = list[Any]

LONGEST_RANGE = 10**7  # a longer one takes a few bytes to send, and hours to go through
_NULLABLE = re.compile(r"(U?Int|Float)\d+|boolean|str|string")


def take_apart(value: Any) -> Parts | None:
    """A builder's name and arguments, or None if this is no value that can be copied."""
    for library, kinds, parts_of in _LIBRARIES:
        module = sys.modules.get(library)
        if module and isinstance(value, kinds(module)):
            try:
                return parts_of(module, value)
            except (TypeError, ValueError, RuntimeError):  # such as a sparse tensor
                return None
    return _standard_parts(value)


def _standard_parts(value: Any) -> Parts | None:
    kind = type(value)  # a subclass may have methods that a test needs
    if kind is datetime.datetime:
        return ["datetime", value.replace(tzinfo=None).isoformat(), _zone(value.tzinfo), value.fold]
    if kind in (datetime.date, datetime.time, Decimal):
        return [kind.__name__, str(value)]
    if kind is datetime.timedelta:
        return ["timedelta", value.days, value.seconds, value.microseconds]
    if kind is Fraction:
        return ["Fraction", str(value.numerator), str(value.denominator)]
    if kind is deque:
        return ["deque", list(value), value.maxlen]
    if kind is range and not value[LONGEST_RANGE:]:
        return ["range", value.start, value.stop, value.step]
    return ["slice", value.start, value.stop, value.step] if kind is slice else None


def _numpy_parts(numpy: Any, value: Any) -> Parts | None:
    if not isinstance(value, numpy.ndarray):
        return ["item", numpy.array([value])]
    return ["objects", list(value.flat), list(value.shape)] if value.dtype == object else None


def _pandas_parts(pandas: Any, value: Any) -> Parts | None:
    def column(values: Any) -> Any:
        is_plain = not isinstance(values.dtype, pandas.api.extensions.ExtensionDtype)
        return values.to_numpy() if is_plain else values.array

    match value:
        case pandas.DataFrame():
            columns = [column(series) for _, series in value.items()]
            return ["DataFrame", columns, value.index, value.columns]
        case pandas.Series():
            return ["Series", column(value), value.index, value.name]
        case pandas.MultiIndex():
            return ["MultiIndex", list(value.levels), list(value.codes), list(value.names)]
        case pandas.RangeIndex():
            return ["RangeIndex", range(value.start, value.stop, value.step), value.name]
        case pandas.Index():
            has_step = isinstance(value, pandas.DatetimeIndex | pandas.TimedeltaIndex)
            return ["Index", column(value), value.name, value.freqstr if has_step else None]
        case pandas.Categorical():
            return ["Categorical", value.codes, value.categories, value.ordered]
        case pandas.arrays.IntervalArray():
            return ["intervals", value.left, value.right, value.closed]
        case pandas.arrays.PeriodArray():
            return ["periods", value.asi8, value.dtype.name]
        case pandas.arrays.DatetimeArray() | pandas.arrays.TimedeltaArray():
            zone = _zone(getattr(value, "tz", None))
            return ["times", (value if zone is None else value.tz_convert(None)).to_numpy(), zone]
        case pandas.api.extensions.ExtensionArray():
            name = value.dtype.name if _NULLABLE.fullmatch(value.dtype.name) else None
            return ["nullable", value.to_numpy(object, na_value=None).tolist(), name]
    if value is pandas.NA or value is pandas.NaT:
        return ["missing", value is pandas.NA]
    return ["item", pandas.array([value])]


def _tensor_parts(torch: Any, tensor: Any) -> Parts:
    values = tensor.float() if tensor.dtype is torch.bfloat16 else tensor  # NumPy lacks that type
    gradient = tensor.grad if tensor.is_leaf else None
    is_bfloat = values is not tensor
    return ["Tensor", values.numpy(force=True), is_bfloat, tensor.requires_grad, gradient]


def _pandas_kinds(pandas: Any) -> tuple[type, ...]:
    scalars = pandas.Timestamp, pandas.Timedelta, pandas.Period, pandas.Interval
    arrays = pandas.DataFrame, pandas.Series, pandas.Index, pandas.api.extensions.ExtensionArray
    return *scalars, *arrays, type(pandas.NA), type(pandas.NaT)


_LIBRARIES: list[tuple[str, Callable[[Any], Any], Callable[[Any, Any], Parts | None]]] = [
    ("numpy", lambda numpy: (numpy.ndarray, numpy.datetime64, numpy.timedelta64), _numpy_parts),
    ("pandas", _pandas_kinds, _pandas_parts),
    ("torch", lambda torch: torch.Tensor, _tensor_parts),
    (
        "datascience",
        lambda datascience: datascience.Table,
        lambda _, table: ["Table", list(table.labels), list(table.columns)],
    ),
]


def _zone(zone: Any) -> object:
    """A time zone's name, or else its distance from UTC."""
    name = getattr(zone, "key", None) or getattr(zone, "zone", None)  # zoneinfo's, or pytz's
    return name or (zone and zone.utcoffset(None))


def _tzinfo(zone: Any) -> Any:
    if isinstance(zone, str):
        return import_module("zoneinfo").ZoneInfo(zone)  # it refuses paths outside its database
    return None if zone is None else datetime.timezone(zone)


def build(name: str, *parts: Any) -> object:
    """The reverse of `take_apart`. Parts that make no such value raise some `Exception`."""
    match name, *parts:
        case "datetime", str(text), zone, int(fold):
            return datetime.datetime.fromisoformat(text).replace(tzinfo=_tzinfo(zone), fold=fold)
        case "date" | "time", str(text):
            return getattr(datetime, name).fromisoformat(text)
        case "timedelta", int(), int(), int():
            return datetime.timedelta(*parts)
        case "Decimal", str(text):
            return Decimal(text)
        case "Fraction", str(numerator), str(denominator):
            return Fraction(int(numerator), int(denominator))  # `int` limits the digits
        case "deque", list(items), None | int() as longest:
            return deque(items, longest)
        case "range", int(), int(), int() if not range(*parts)[LONGEST_RANGE:]:
            return range(*parts)
        case "slice", _, _, _:
            return slice(*parts)
        case "item", array if hasattr(type(array), "dtype"):
            return array[0]
        case "objects", list(items), list(shape):
            return import_module("numpy").fromiter(items, object, len(items)).reshape(shape)
        case "Table", list(labels), list(columns):
            return import_module("datascience").Table().with_columns(zip(labels, columns))
        case "Tensor", array, bool(is_bfloat), bool(requires_grad), gradient:
            tensor = import_module("torch").from_numpy(array)
            tensor = (tensor.bfloat16() if is_bfloat else tensor).requires_grad_(requires_grad)
            tensor.grad = gradient
            return tensor
    return _build_pandas(import_module("pandas"), name, *parts)


def _build_pandas(pandas: Any, *parts: Any) -> object:
    def series(values: Any) -> Any:
        return pandas.Series(values, dtype=_dtype_of(values))  # or pandas would infer another

    match parts:
        case "DataFrame", list(columns), pandas.Index() as index, pandas.Index() as labels:
            frame = pandas.DataFrame(dict(enumerate(map(series, columns))) or None)
            frame = frame.set_axis(index) if columns else pandas.DataFrame(index=index)
            return frame.set_axis(labels, axis="columns")
        case "Series", values, pandas.Index() as index, name:
            built = series(values).set_axis(index)
            built.name = name
            return built
        case "MultiIndex", list(levels), list(codes), list(names):
            return pandas.MultiIndex(levels, codes, names=names)
        case "RangeIndex", range() as numbers, name:
            return pandas.RangeIndex(numbers, name=name)
        case "Index", values, name, None | str() as step:
            index = pandas.Index(values, _dtype_of(values), name=name, tupleize_cols=False)
            return type(index)(index, freq=step) if step else index
        case "Categorical", codes, pandas.Index() as categories, bool(ordered):
            return pandas.Categorical.from_codes(codes, categories, ordered)
        case "intervals", pandas.Index() as left, pandas.Index() as right, str(closed):
            return pandas.arrays.IntervalArray.from_arrays(left, right, closed)
        case "periods", ordinals, str(dtype):
            return pandas.arrays.PeriodArray(ordinals, dtype=pandas.PeriodDtype(dtype))
        case "times", values, zone:
            times = series(values).array
            return times if zone is None else times.tz_localize("UTC").tz_convert(_tzinfo(zone))
        case "nullable", list(items), dtype if dtype is None or _NULLABLE.fullmatch(dtype):
            return pandas.array(items, dtype)
        case "missing", bool(is_na):
            return pandas.NA if is_na else pandas.NaT
    raise ValueError("no such value")


def _dtype_of(array: Any) -> Any:
    if not hasattr(type(array), "dtype"):  # a handle would be asked for one
        raise TypeError("not an array")
    return array.dtype
