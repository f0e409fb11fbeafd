"""Adds to each operation of the OpenAPI schema what all of them share."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework import serializers
from rest_framework.permissions import SAFE_METHODS

from webapp.api.examples import EXAMPLES
from webapp.api.fields import Shape, Strict
from webapp.api.problems import MEDIA_TYPE
from webapp.partners import idempotency
from webapp.partners.access import HasScopeOrNoKey, scope_needed

_MEDIA_TYPES = {"body": "application/json", "form": "multipart/form-data"}
Handler = TypeVar("Handler", bound=Callable[..., Any])

_ERRORS = {
    400: "The request is wrong. `errors` names each field.",
    401: "The key is missing, wrong or revoked.",
    403: "The key may not do this.",
    404: "It does not exist, or is not yours to see.",
    429: "The quota for this hour is used up.",
    503: "Too many people are waiting, or the site is down for a moment.",
}
_ERRORS_OF_WRITES = {
    409: "It clashes with what is stored, or its twin with the same Idempotency-Key still runs.",
    413: "The request is too large.",
    415: "The body is neither JSON nor multipart form data.",
    422: "The Idempotency-Key was used for a different request.",
}
_RETRY_AFTER = OpenApiParameter(
    "Retry-After", int, "header", description="Seconds to wait.", response=[429, 503]
)
_LOCATION = OpenApiParameter(
    "Location", str, "header", description="What to follow.", response=[202]
)
_IDEMPOTENCY_KEY = OpenApiParameter(
    idempotency.HEADER,
    {"type": "string", "minLength": 1, "maxLength": idempotency.MOST_CHARACTERS},
    "header",
    description="Any text of yours. A request that repeats it within a day is carried out once.",
)


class FieldErrorSerializer(Shape):
    field = serializers.CharField(
        help_text="Such as `kind`, `stay.kennel` or `photo_urls.2`. Empty for the whole body."
    )
    detail = serializers.CharField()


class ProblemSerializer(Shape):
    type = serializers.CharField()
    title = serializers.CharField()
    status = serializers.IntegerField()
    detail = serializers.CharField()
    errors = FieldErrorSerializer(many=True)  # type: ignore[assignment]


def operation(
    name: str,
    answers: Mapping[Any, Any],
    *,
    query: type[Shape] | None = None,
    **bodies: type[Shape],
) -> Callable[[Handler], Handler]:
    """`bodies` are a JSON `body` and a `form`, the more usual first.

    The handler's docstring is the operation's summary and description.
    """
    return extend_schema(
        operation_id=name,
        request={_MEDIA_TYPES[kind]: shape for kind, shape in bodies.items()} or None,
        parameters=[query] if query else [],
        responses={
            code: OpenApiResponse(*answer) if isinstance(answer, tuple) else answer
            for code, answer in answers.items()
        },
    )


class Schema(AutoSchema):
    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        described: Any = super().get_operation(*args, **kwargs)
        if described is None:
            return None
        summary, _gap, more = described["description"].partition("\n\n")
        scope = f"Scope: `{scope_needed(self.view, self.method)}`."
        described |= {"summary": summary.rstrip("."), "description": f"{more}\n\n{scope}".strip()}
        errors = _ERRORS if self.method in SAFE_METHODS else _ERRORS | _ERRORS_OF_WRITES
        for code, meaning in sorted(errors.items()):
            answer = OpenApiResponse(ProblemSerializer, meaning)
            described["responses"][str(code)] = self._get_response_for_code(  # type: ignore[no-untyped-call]
                answer, str(code), [MEDIA_TYPE]
            )
        return described

    def get_tags(self) -> list[str]:
        return [self.view.tag]  # type: ignore[attr-defined]

    def get_auth(self) -> list[Any]:
        is_optional = HasScopeOrNoKey in self.view.permission_classes
        return [*super().get_auth(), *([{}] if is_optional else [])]

    def get_override_parameters(self) -> list[Any]:
        is_safe = self.method in SAFE_METHODS
        return [_RETRY_AFTER, _LOCATION, *([] if is_safe else [_IDEMPOTENCY_KEY])]

    def _map_basic_serializer(self, serializer: Any, direction: Any) -> Any:
        mapped = super()._map_basic_serializer(serializer, direction)  # type: ignore[no-untyped-call]
        for name, shape in mapped.get("properties", {}).items():
            if None in shape.get("enum", ()):
                mapped["properties"][name] = _choice_or_null(shape)
        if isinstance(serializer, Strict):
            mapped["additionalProperties"] = False
        if example := EXAMPLES.get(type(serializer).__name__.removesuffix("Serializer")):
            mapped["examples"] = [example]
        return mapped


def _choice_or_null(shape: dict[str, Any]) -> dict[str, Any]:
    """Generators of clients make three classes of a null among the choices."""
    words = {"type": "string", "enum": [word for word in shape["enum"] if word is not None]}
    rest = {name: value for name, value in shape.items() if name not in words}
    return {"oneOf": [words, {"type": "null"}], **rest}


def share_errors(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    """Each error is described once, and the operations point at it."""
    shared = result["components"].setdefault("responses", {})
    for described in (one for methods in result["paths"].values() for one in methods.values()):
        answers = described["responses"]
        for code in [code for code in answers if int(code) >= 400]:
            shared[f"Error{code}"] = answers[code]
            answers[code] = {"$ref": f"#/components/responses/Error{code}"}
    return result
