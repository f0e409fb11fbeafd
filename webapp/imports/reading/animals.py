"""What one row says."""

import datetime
from dataclasses import asdict, dataclass, field
from typing import Any, Self

_DAYS = ("date", "left_on", "hold_until")


@dataclass(slots=True, eq=False)
class Animal:
    line: int
    external_id: str = ""
    # Why it makes no report. The rest may then be blank.
    skipped: str = ""
    flags: list[str] = field(default_factory=list)

    stay_id: str = ""
    kind: str = "found"
    staff_only: bool = False
    # Known to be a seizure, a quarantine or the like, and not merely of an unknown type.
    is_case: bool = False
    # Whether the table says how it came, and when. If not, a report keeps what it has.
    has_intake: bool = True
    has_date: bool = True
    # Its status says how it ended, such as "Reunited", and no longer whether it was lost or found.
    is_ending: bool = False
    date: datetime.date = datetime.date.min
    # One of `shelters.models.Whereabouts`.
    outcome: str = "in_care"
    left_on: datetime.date | None = None
    deceased: bool = False
    ask: str = ""

    species: str = "other"
    name: str = ""
    breed: str = ""
    colour: str = ""
    sex: str = ""
    description: str = ""
    chips: list[str] = field(default_factory=list)
    place: str = ""
    town: str = ""
    latitude: float | None = None
    longitude: float | None = None
    kennel: str = ""
    hold_until: datetime.date | None = None
    photos: list[str] = field(default_factory=list)

    @property
    def stay_key(self) -> tuple[str, str | datetime.date]:
        """Equal for the rows of one animal that tell of one stay."""
        return self.kind, self.stay_id or self.date

    def as_json(self) -> dict[str, Any]:
        """Without what is as the default."""
        values = {name: getattr(self, name) for name in _DEFAULTS}
        values = {name: value for name, value in values.items() if value != _DEFAULTS[name]}
        return values | {name: values[name].isoformat() for name in _DAYS if name in values}

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> Self:
        days = {name: datetime.date.fromisoformat(values[name]) for name in _DAYS if name in values}
        fields: dict[str, Any] = values | days
        return cls(**fields)


_DEFAULTS = asdict(Animal(line=-1))
