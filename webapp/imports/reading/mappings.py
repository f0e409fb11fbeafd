"""How a table is to be read."""

from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from webapp.imports.reading.vocabulary import fixture, meaning_of
from webapp.refusals import Refusal

# Several columns may fill one of these, as Primary Color and Secondary Color do.
SHARED_FIELDS = frozenset(
    {"intake_detail", "case", "died", "condition", "breed", "colour", "description", "chip"}
    | {"town", "photo"}
)
# Of several columns for one of these, as Date Lost and Date Found, the first that is filled counts.
EITHER_FIELDS = ("date", "place")
DATE_FIELDS = ("date", "outcome_date", "back_on", "hold_until")
# Each value of these is shown in the preview, where its meaning can be changed.
CODED_FIELDS = ("intake", "outcome", "species", "sex")


def ending_of(text: str) -> str:
    """The outcome that a status such as "Reunited" names, if it ends the story."""
    outcome = meaning_of("outcome", text) or meaning_of("ending", text)
    return outcome if outcome in ("returned", "adopted", "died") else ""


def value_key(text: str) -> str:
    return " ".join(text.casefold().split())


@dataclass
class Mapping:
    # From header to field. A column that is not here is not stored.
    columns: dict[str, str] = field(default_factory=dict)
    # For each coded field, the meanings that a person chose, by `value_key`.
    values: dict[str, dict[str, str]] = field(default_factory=dict)
    day_first: bool | None = None
    # What every row is, in a table with no intake column.
    intake: str = "private"

    def has(self, name: str) -> bool:
        return name in self.columns.values()

    def set_columns(self, header: list[str], columns: dict[str, str]) -> None:
        """A field moves to its new column, unless several may fill it. Raises Refusal."""
        moved: dict[str, str] = {}
        for column, name in columns.items():
            if column not in header:
                raise Refusal(_("The table has no column called %(column)s.") % {"column": column})
            if name and "names" not in fixture("columns").get(name, ()):
                raise Refusal(_("There is no field called %(field)s.") % {"field": name})
            if not name or name in SHARED_FIELDS:
                continue
            if moved.setdefault(name, column) != column and name not in EITHER_FIELDS:
                words = _("%(one)s and %(other)s cannot be the same field. Choose one of them.")
                raise Refusal(words % {"one": moved[name], "other": column})
        kept = {column: name for column, name in self.columns.items() if name not in moved}
        self.columns = {column: name for column, name in (kept | columns).items() if name}

    def known_meaning(self, name: str, text: str) -> str:
        chosen = self.values.get(name)
        meaning = (chosen and chosen.get(value_key(text))) or meaning_of(name, text)
        if name == "species":
            return meaning or meaning_of("breed", text)
        if name == "intake" and not meaning and self._is_ending(text):
            return "ended"
        return "private" if meaning == "case" else meaning

    def _is_ending(self, text: str) -> bool:
        """Beside a column of outcomes, an intake type such as "Euthanasia" is why it came."""
        return ending_of(text) == "returned" or (bool(ending_of(text)) and not self.has("outcome"))

    def meaning(self, name: str, text: str) -> str:
        """An unknown value gets the meaning that can do the least harm."""
        if known := self.known_meaning(name, text):
            return known
        if name == "outcome":
            # A column with no date beside it is a status, such as "Medical".
            return "left" if text and self.has("outcome_date") else "in_care"
        return {"intake": "private", "species": "other", "sex": "unknown"}[name]
