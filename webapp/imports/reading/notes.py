"""Why a row was skipped or flagged. Only the code is stored, never the cell."""

from collections.abc import Iterable
from enum import StrEnum

from django.utils.translation import gettext_lazy as _


class Note(StrEnum):
    SURRENDER = "surrender"
    BIRTH = "birth"
    WILDLIFE = "wildlife"
    UNWANTED = "unwanted"
    HOME = "home"
    NO_ID = "no_id"
    DAMAGED_ID = "damaged_id"
    NO_DATE = "no_date"
    BAD_DATE = "bad_date"
    HEADER = "header"
    SHIFTED = "shifted"
    SAME_STAY = "same_stay"
    COMMON_ID = "common_id"
    DELETED = "deleted"
    MOVED = "moved"

    ROUNDED_CHIP = "rounded_chip"
    BAD_CHIP = "bad_chip"
    CHANGED_CHIP = "changed_chip"
    FUTURE_DATE = "future_date"
    BAD_OUTCOME_DATE = "bad_outcome_date"
    BAD_POSITION = "bad_position"
    MISSING_PHOTO = "missing_photo"
    BAD_PHOTO = "bad_photo"
    MERGED_AWAY = "merged_away"


_WORDS = {
    Note.SURRENDER: _("Its guardian gave it up or brought it back, so nobody is looking for it."),
    Note.BIRTH: _("It was born in care."),
    Note.WILDLIFE: _("It is a wild animal."),
    Note.UNWANTED: _("Rows of this intake type are left out."),
    Note.HOME: _("It is home again. That closes a report imported earlier, and makes no new one."),
    Note.NO_ID: _("The row has no animal id."),
    Note.DAMAGED_ID: _("The animal id is too long, or a spreadsheet has rounded it."),
    Note.NO_DATE: _("The row has no date."),
    Note.BAD_DATE: _("The date cannot be read."),
    Note.HEADER: _("The row repeats the header."),
    Note.SHIFTED: _("The row has more cells than the header, so they may be in wrong columns."),
    Note.SAME_STAY: _("Another row tells of the same stay, and the two were joined."),
    Note.COMMON_ID: _("Too many rows have this id for it to be one animal's."),
    Note.DELETED: _("Someone deleted its report, so it was not made again."),
    Note.MOVED: _("Another shelter holds it now."),
    Note.ROUNDED_CHIP: _(
        "A spreadsheet has rounded the microchip number, so it was left out. "
        "Export that column as text."
    ),
    Note.BAD_CHIP: _("The microchip number is not 9 to 15 characters long, so it was left out."),
    Note.CHANGED_CHIP: _("The microchip number has been changed too often to take another."),
    Note.FUTURE_DATE: _("The date is in the future."),
    Note.BAD_OUTCOME_DATE: _("The outcome's date cannot be read."),
    Note.BAD_POSITION: _("The latitude or longitude cannot be read, so both were left out."),
    Note.MISSING_PHOTO: _("A photo that the row names did not come with the table."),
    Note.BAD_PHOTO: _("A photo was left out: its address is wrong, or the animal has too many."),
    Note.MERGED_AWAY: _(
        "Its report was merged into another shelter's, which is still open. "
        "Tell them that the animal has left."
    ),
}


def describe(notes: Iterable[str]) -> str:
    return " ".join(str(_WORDS[Note(note)]) for note in notes)
