"""What lets Postgres use an index where it otherwise could not."""

from typing import Any

from django.contrib.postgres.indexes import GinIndex, OpClass
from django.db.models import Lookup
from django.db.models.functions import Upper

# In kilobytes. Every search reads all the new entries that have yet to be sorted in.
_MOST_PENDING = 256


def words_index(name: str, *fields: str) -> GinIndex:
    """For `icontains` and `iexact`, with three letters or more."""
    trigrams = (OpClass(Upper(field), "gin_trgm_ops") for field in fields)
    return GinIndex(*trigrams, name=name, gin_pending_list_limit=_MOST_PENDING)


class Among(Lookup[Any]):
    """In an array. Beside an OR, `__in` with a subquery would have the whole table read."""

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        value, value_params = self.process_lhs(compiler, connection)
        array, array_params = self.process_rhs(compiler, connection)
        return f"{value} = ANY({array})", (*value_params, *array_params)
