"""Reads JSON and JSON Lines: lists of records, and the graph of the MCP reference memory server."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice

from memory.common.nesting import TOO_DEEP, is_too_deep
from memory.common.refusals import Invalid, TooLarge
from memory.formats.imports.drafts import Draft, Redactor
from memory.formats.imports.records import CONTENT_FIELDS, Record, in_parts, read_record
from memory.formats.uploads import check_json_size

_MOST_RECORDS = 100_000
# The keys that may hold a list of records, and what messages call an item of each.
_LISTS = {
    "memories": "record",
    "results": "record",
    "entities": "entity",
    "relations": "relation",
}
_VISIBLE = re.compile(r"\S")
_DECODER = json.JSONDecoder(
    object_pairs_hook=lambda pairs: {name.strip().lower(): value for name, value in pairs}, parse_int=float
)


def read_json(name: str, text: str, redactor: Redactor, warnings: list[str]) -> Iterator[Draft]:
    check_json_size(name, text)
    records = list(islice(_records(name, text, warnings), _MOST_RECORDS + 1))
    if len(records) > _MOST_RECORDS:
        raise TooLarge(f"{name} has more than {_MOST_RECORDS:,} records.")
    graph = []
    for record in records:
        if _has_content(record):
            yield read_record(record, redactor)
        elif _is_entity(record) or _is_relation(record):
            graph.append(record)
        else:
            raise _unknown_shape(record.place)
    yield from _read_graph(graph, redactor)


def _has_content(record: Record) -> bool:
    return any(name in record.fields for name in CONTENT_FIELDS)


def _unknown_shape(place: str) -> Invalid:
    return Invalid(
        f"{place}: this is not a shape that can be imported. Expected are objects with a content, body or "
        "memory field, a list of them (also under memories, results or data), or a graph's entities and "
        "relations."
    )


def _records(name: str, text: str, warnings: list[str]) -> Iterator[Record]:
    page: Mapping[str, object] = {}
    count = 0
    for line, value, is_whole_file in _values(name, text):
        place = f"{name}, line {line}"
        prefix = name if is_whole_file else place
        shared: dict[str, object] = {}
        if isinstance(value, list):
            lists = [("record", value)]
        else:
            record, shared = _unwrapped(_record(place, value))
            wrapped = ((noun, record.fields.get(key)) for key, noun in _LISTS.items())
            lists = [(noun, items) for noun, items in wrapped if isinstance(items, list)]
            if not lists or _has_content(record) or _is_entity(record):
                yield Record(record.place, {**shared, **record.fields})
                continue
            page = record.fields
        for noun, items in lists:
            count += len(items)
            for number, item in enumerate(items, 1):
                listed = _record(f"{prefix}, {noun} {number}", item)
                yield Record(listed.place, {**shared, **listed.fields}) if shared else listed
    warnings += _other_pages(name, page, count)


def _unwrapped(record: Record) -> tuple[Record, dict[str, object]]:
    """Unwraps the output of mem0's CLI. Returns what is under `data`, and the user under `scope`."""
    if _has_content(record) or _is_entity(record) or _is_relation(record):
        return record, {}
    data, scope = record.fields.get("data"), record.fields.get("scope")
    shared = {"user_id": scope.get("user_id")} if isinstance(scope, dict) else {}
    # If the object has a known list of records, `data` is not a wrapper and is ignored.
    if any(isinstance(record.fields.get(key), list) for key in _LISTS):
        return record, shared
    return Record(
        record.place, data if isinstance(data, dict) else {**record.fields, "results": data}
    ), shared


def _other_pages(name: str, last_page: Mapping[str, object], count: int) -> list[str]:
    """Returns a warning if the file is only part of a paginated API reply."""
    total = last_page.get("count")
    if isinstance(total, float) and total > count and ("next" in last_page or "previous" in last_page):
        held = f"{count:,} of {total:,.0f} records"
    elif last_page.get("next"):
        held = "one page of a longer list"
    else:
        return []
    return [f"{name} has only {held}. There are more on other pages: import those too."]


def _record(place: str, value: object) -> Record:
    if not isinstance(value, dict):
        raise _unknown_shape(place)
    # mem0 has its own names for the parts of a relation.
    if "relationship" in value:
        end = value.get("target") or value.get("destination")
        return Record(place, {"from": value.get("source"), "relationtype": value["relationship"], "to": end})
    return Record(place, value)


def _values(name: str, text: str) -> Iterator[tuple[int, object, bool]]:
    """Yields each top-level JSON value, with its line and whether it is the only one in the file."""
    line, counted = 1, 0
    start = _VISIBLE.search(text)
    while start:
        line += text.count("\n", counted, start.start())
        is_first, counted = start.pos == 0, start.start()
        try:
            value, end = _DECODER.raw_decode(text, counted)
        except json.JSONDecodeError as error:
            # In JSON Lines, a value that breaks off is only noticed on the next line.
            begun = f", in the value that starts on line {line}" if error.lineno != line else ""
            raise Invalid(
                f"{name}, line {error.lineno}: this is not valid JSON "
                f"({error.msg.removesuffix(' at')} at column {error.colno}{begun})."
            ) from None
        except RecursionError:
            raise Invalid(f"{name}, line {line}: the JSON is {TOO_DEEP}.") from None
        if is_too_deep(value):
            raise Invalid(f"{name}, line {line}: the JSON is {TOO_DEEP}.")
        start = _VISIBLE.search(text, end)
        yield line, value, is_first and not start


@dataclass
class _Entity:
    place: str
    facts: list[str] = field(default_factory=list)
    relations: list[str] = field(default_factory=list)


def _is_entity(record: Record) -> bool:
    return "observations" in record.fields or "entitytype" in record.fields


def _is_relation(record: Record) -> bool:
    return "relationtype" in record.fields


def _read_graph(records: Iterable[Record], redactor: Redactor) -> Iterator[Draft]:
    """Yields a draft per entity. A relation goes under its source, or its target if only that exists."""
    entities: dict[str, _Entity] = {}
    for record in sorted(records, key=_is_relation):
        if _is_relation(record):
            start, verb, end = (record.required(name) for name in ("from", "relationtype", "to"))
            owner = end if start not in entities and end in entities else start
            entities.setdefault(owner, _Entity(record.place)).relations.append(f"- {start} → {verb} → {end}")
        else:
            entities.setdefault(record.required("name"), _Entity(record.place)).facts += _facts(record)
    for name, entity in entities.items():
        relations = ["", "Relations:", *entity.relations] if entity.relations else []
        text = redactor.clean("\n".join(entity.facts + relations), entity.place)
        yield from in_parts(redactor.clean(name, entity.place), text, entity.place)


def _facts(record: Record) -> list[str]:
    observations = record.fields.get("observations") or []
    if not isinstance(observations, list):
        raise Invalid(f"{record.place}: observations must be a list of texts.")
    texts = (record.as_text("each observation", observation) for observation in observations)
    kind = record.text("entitytype")
    return ([f"Type: {kind}"] if kind else []) + [f"- {text}" for text in texts if text]
