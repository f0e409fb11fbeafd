"""Text, tables and JSON that are quick to send and would be slow to read."""

HEADER = b"Animal ID,Species\n"
BOX_HEADER = b"frame,x,y,w,h\n"


def accents(count):
    """Normalising sorts a run of accents, one swap at a time, and these are in the worst order."""
    return "a" + "\u0301" * (count // 2) + "\u0316" * (count // 2)


def nested(depth):
    return b'{"kind":' + b"[" * depth + b"]" * depth + b"}"


def listing(field, count):
    return b'{"%s":[%s[]]}' % (field, b"[]," * count)


def wide_header(columns):
    return HEADER.strip() + b",Date" * (columns - 2) + b"\n"
