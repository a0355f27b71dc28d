"""Outputs and pasted pictures, from Jupyter's records of them, which may hold anything."""

from typing import Any

from grader.protocol.display import PICTURES, richest
from grader.result import Output


def output_of(record: Any) -> Output | None:
    """One of a cell's `outputs`, in its best form."""
    match record:
        case {"output_type": "stream", "text": text}:
            return _from_bundle({"text/plain": text})
        case {"data": bundle}:
            return _from_bundle(bundle)
    return None


def attachments_of(cell: Any) -> dict[str, Output]:
    """The pictures that were pasted into a text cell, by addresses such as "attachment:a.png"."""
    bundles = cell.get("attachments")
    return {
        f"attachment:{name}": picture
        for name, bundle in (bundles.items() if isinstance(bundles, dict) else ())
        if (picture := _from_bundle(bundle)) and picture.kind in PICTURES
    }


def _from_bundle(bundle: Any) -> Output | None:
    if not isinstance(bundle, dict):
        return None
    joined = {
        kind: "".join(map(str, content)) if isinstance(content, list) else content
        for kind, content in bundle.items()
    }
    if not (best := richest(joined)):
        return None
    return Output(kind=best[0], content=str(best[1]).encode(errors="replace").decode())
