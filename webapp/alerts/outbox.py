"""Sending what is due. Postgres holds every message until its receiver has taken it."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from webapp.alerts import matches
from webapp.alerts.browsers import site_key
from webapp.alerts.models import Channel, Inbox, Message, Purpose, Recipient
from webapp.alerts.writing import absolute
from webapp.outbound import gateway, mail, push
from webapp.outbound.letters import GoneError, Letter, NotSentError, RefusedError
from webapp.uploads.models import Crop

logger = logging.getLogger(__name__)

# With pauses that double from the first, these span about 17 hours.
MOST_ATTEMPTS = 13
FIRST_PAUSE = timedelta(seconds=15)
# Longer than any sending takes.
LEASE = timedelta(minutes=2)
# Side by side, so that one slow receiver does not delay the others.
_AT_ONCE = 8
_HELD_FOR = timedelta(days=1)


def send_due() -> None:
    _put_off_held()
    while messages := _claim():
        senders = {message: _sender(message) for message in messages if _is_wanted(message)}
        for message in set(messages).difference(senders):
            _close(message, state=Message.State.DROPPED)
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            sending = {pool.submit(send): message for message, send in senders.items()}
            for attempt in as_completed(sending):
                _record(sending[attempt], attempt.exception())


@transaction.atomic
def _put_off_held() -> None:
    """Or each look at the outbox would read all that anyone has ever left unconfirmed."""
    now = timezone.now()
    waiting = Message.objects.filter(state=Message.State.WAITING, due_at__lte=now, attempts=0)
    held = waiting.filter(recipient__state=Recipient.State.UNCONFIRMED)
    # With the recipient locked, one who confirms just now waits, and then makes these due again.
    locked = held.select_for_update(no_key=True, skip_locked=True)
    ids = [message.pk for message in locked.exclude(purpose=Purpose.INVITATION).only("pk")]
    Message.objects.filter(pk__in=ids).update(due_at=now + _HELD_FOR)


@transaction.atomic
def _claim() -> list[Message]:
    free = Message.objects.due().select_for_update(skip_locked=True, of=["self"])
    first = free.select_related("recipient__inbox").order_by("attempts", "due_at", "pk")
    messages = list(first[:_AT_ONCE])
    Message.objects.filter(pk__in=[message.pk for message in messages]).update(
        attempts=F("attempts") + 1, due_at=timezone.now() + LEASE
    )
    return messages


def _is_wanted(message: Message) -> bool:
    """Days may have passed since it was written."""
    if message.purpose == Purpose.INVITATION:
        unasked = Q(invitation=None) | Q(invitation=message.pk)
        inbox = Inbox.objects.filter(unasked, pk=message.recipient.inbox_id)
        is_needed = message.recipient.state == Recipient.State.UNCONFIRMED
        return is_needed and bool(inbox.update(invitation=message.pk))
    return message.purpose not in matches.ALERTS or matches.still_holds(message)


def _sender(message: Message) -> Callable[[], None]:
    """It needs no database, so another thread can call it."""
    recipient, letter = message.recipient, _letter(message)
    if recipient.channel == Channel.PUSH:
        return partial(push.send, letter, recipient.push_keys, site_key())
    return partial(mail.send if recipient.channel == Channel.EMAIL else gateway.send, letter)


def _letter(message: Message) -> Letter:
    recipient = message.recipient
    letter = Letter(
        message.public_id, recipient.address, message.subject, message.body, message.link
    )
    if message.purpose != Purpose.INVITATION:
        with translation.override(message.language):
            words = _("Stop these messages:")
        link = absolute("alerts:stop", recipient.inbox.token)
        letter = replace(letter, stop_words=words, stop_link=link)
    if message.crop_id and (crop := Crop.objects.listed().filter(pk=message.crop_id).first()):
        # The file may be deleted at any moment, and the news matters more.
        with suppress(OSError), crop.picture.open() as file:
            link = absolute("pages:picture", crop.public_id)
            letter = replace(letter, picture=file.read(), picture_link=link)
    return letter


def _record(message: Message, error: BaseException | None) -> None:
    if error is None:
        _close(message, state=Message.State.SENT, sent_at=timezone.now())
    elif isinstance(error, GoneError):
        Recipient.objects.filter(pk=message.recipient_id).delete()
    else:
        _put_off(message, error)


def _close(message: Message, **fields: Any) -> None:
    Message.objects.filter(pk=message.pk).update(subject="", body="", link="", problem="", **fields)


@transaction.atomic
def _put_off(message: Message, error: BaseException) -> None:
    if not isinstance(error, NotSentError):
        logger.error("Could not send %s", message, exc_info=error)
    is_last = isinstance(error, RefusedError) or message.attempts + 1 >= MOST_ATTEMPTS
    Message.objects.filter(pk=message.pk, state=Message.State.WAITING).update(
        state=Message.State.FAILED if is_last else Message.State.WAITING,
        problem=str(error)[:300],
        due_at=timezone.now() + FIRST_PAUSE * 2**message.attempts,
    )
    # An invitation that never arrived does not count as the inbox's one.
    Inbox.objects.filter(pk=message.recipient.inbox_id, invitation=message.pk).update(
        invitation=None
    )
