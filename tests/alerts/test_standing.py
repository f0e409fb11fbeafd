from tests.alerts.people import confirmed_report, later, run_reminders, run_workers
from tests.harness.mail import link_in
from tests.webapp.factories import make_report
from webapp.accounts.models import Organisation
from webapp.reports import lifecycle


def status_after(days, report):
    with later(days=days):
        run_reminders()
    report.refresh_from_db()
    return report.status


def test_an_old_report_asks_once_and_is_archived_if_nobody_answers(mail):
    report = confirmed_report(name="Mel")
    assert [status_after(day, report) for day in (59, 61, 74, 76)] == ["open"] * 3 + ["archived"]
    assert [message["Subject"] for message in mail.messages] == [
        "Is your report still needed? (Mel)",
        "We have archived your report (Mel)",
    ]
    lifecycle.reopen(report)
    assert status_after(100, report) == "open"
    assert len(mail.messages) == 2


def test_an_answer_keeps_it_open_until_the_next_question(mail, client):
    report = confirmed_report()
    status_after(61, report)
    with later(days=62):
        assert (
            "Yes, keep it open" in client.get(link_in(mail.messages[0], "/link/"), follow=True).text
        )
        page = client.post(f"/alerts/{report.public_id}/still-stands/", follow=True)
    assert "Yes, keep it open" not in page.text
    assert [status_after(day, report) for day in (100, 123, 124)] == ["open"] * 3
    assert len(mail.messages) == 2


def test_a_question_from_before_a_report_was_closed_does_not_archive_it_once_reopened(mail):
    report = confirmed_report()
    status_after(61, report)
    lifecycle.close(report)
    run_workers()
    lifecycle.reopen(report)
    assert status_after(80, report) == "open"


def test_a_report_whose_people_cannot_be_reached_gets_far_longer():
    report = make_report("lost")
    assert [status_after(day, report) for day in (61, 300, 362)] == ["open", "open", "archived"]


def test_registered_pets_imports_and_shelters_animals_do_not_go_out_of_date(mail):
    shelter = Organisation.objects.create(name="Patas")
    for fields in ({"kind": "registered"}, {"organisation": shelter}, {"external_id": "kennel 1"}):
        report = confirmed_report(**fields)
        assert [status_after(day, report) for day in (61, 999)] == ["open", "open"]
    assert not mail.messages


def test_a_hidden_report_is_neither_asked_nor_archived(mail):
    report = confirmed_report(hidden=True)
    assert [status_after(day, report) for day in (61, 400)] == ["open"] * 2
    assert not mail.messages


def test_an_old_report_is_not_asked_as_soon_as_it_is_reopened(mail, holder_of):
    report = confirmed_report()
    lifecycle.close(report)
    with later(days=90):
        holder_of(report).post(f"/reports/{report.public_id}/reopen/")
    assert (status_after(91, report), len(mail.messages)) == ("open", 0)
    assert (status_after(151, report), len(mail.messages)) == ("open", 1)
