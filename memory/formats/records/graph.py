"""The knowledge graph of the MCP reference memory server: one memory per entity."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from memory.common.refusals import Invalid
from memory.formats.drafts import Draft
from memory.formats.records.parts import in_parts
from memory.formats.records.record import Record
from memory.formats.redaction import Redactor


@dataclass
class _Entity:
    place: str
    facts: list[str] = field(default_factory=list)
    relations: list[str] = field(default_factory=list)


def is_entity(record: Record) -> bool:
    return "observations" in record.fields or "entitytype" in record.fields


def is_relation(record: Record) -> bool:
    return "relationtype" in record.fields


def read_graph(records: Iterable[Record], redactor: Redactor) -> Iterator[Draft]:
    """A relation goes with the entity that it starts from, or else with the one that it leads to."""
    entities: dict[str, _Entity] = {}
    for record in sorted(records, key=is_relation):
        if is_relation(record):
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
