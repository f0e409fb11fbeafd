"""Why a photo or video cannot be used."""

from enum import StrEnum


class Cause(StrEnum):
    EMPTY = "empty"
    CUT_OFF = "cut_off"
    UNREADABLE = "unreadable"
    TOO_LARGE = "too_large"
    TOO_MANY_PIXELS = "too_many_pixels"
    NO_PICTURE = "no_picture"
    TOO_LONG = "too_long"
    TOO_COMPLEX = "too_complex"


_MESSAGES = {
    Cause.EMPTY: "the file is empty",
    Cause.CUT_OFF: "the file is cut off or damaged",
    Cause.UNREADABLE: "the file is not a photo or video in a format that Homeward reads",
    Cause.TOO_LARGE: "the file is too large",
    Cause.TOO_MANY_PIXELS: "the picture has too many pixels",
    Cause.NO_PICTURE: "the file has sound but no picture",
    Cause.TOO_LONG: "the video is too long",
    Cause.TOO_COMPLEX: "the file takes far more time or memory to read than a real photo or video",
}


class MediaError(ValueError):
    """The message leaves out the file's name, which only the caller knows."""

    def __init__(self, cause: Cause, limit: str = "") -> None:
        super().__init__(cause, limit)
        self.cause = cause
        self.limit = limit

    def __str__(self) -> str:
        return _MESSAGES[self.cause] + (f" (the limit is {self.limit})" if self.limit else "")
