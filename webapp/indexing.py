"""What lets Postgres use an index where it otherwise could not."""

from typing import Any

from django.contrib.postgres.expressions import ArraySubquery
from django.contrib.postgres.indexes import GinIndex, OpClass
from django.db.models import F, Func, Lookup, Q, QuerySet, TextField, Value
from django.db.models.functions import Upper

# In kilobytes. Every search reads all the new entries that have yet to be sorted in.
_MOST_PENDING = 256


def words_index(name: str, *texts: str | Func) -> GinIndex:
    """For `icontains` and `iexact`, with three letters or more."""
    trigrams = (OpClass(Upper(text), "gin_trgm_ops") for text in texts)
    return GinIndex(*trigrams, name=name, gin_pending_list_limit=_MOST_PENDING)


def bare(field: str) -> Func:
    """Only its letters and digits."""
    replacing = map(Value, ("[^A-Za-z0-9]", "", "g"))
    return Func(field, *replacing, function="regexp_replace", output_field=TextField())


def found_first(rows: QuerySet[Any], field: str = "pk") -> Q:
    """For a few rows among many. Under a limit, Postgres would walk the table to meet them."""
    return Q(_Among(F("pk"), ArraySubquery(rows.values(field))))


class _Among(Lookup[Any]):
    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        value, value_params = self.process_lhs(compiler, connection)
        array, array_params = self.process_rhs(compiler, connection)
        return f"{value} = ANY({array})", (*value_params, *array_params)
