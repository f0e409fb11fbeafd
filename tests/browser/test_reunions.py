"""Both ways to a reunion, on phones, through the real workers and real mail."""

from playwright.sync_api import expect

from tests.browser.visitor import pattern
from tests.harness.mail import link_in, pictures_in, text_of


def report(visitor, way, photo, name, address, mail):
    """From the home page to a published report whose address is confirmed."""
    visitor.press(way)
    visitor.choose(photo)
    visitor.settles_on("Where was the animal?")
    visitor.page.get_by_label("Email or phone").fill(address)
    visitor.page.get_by_text("Name, colour and more").click()
    visitor.page.get_by_label("Name", exact=True).fill(name)
    visitor.publish("Boise, Idaho")
    visitor.settles_on(name)
    own_page = visitor.page.url
    confirm(visitor, address, mail)
    visitor.page.goto(own_page)
    return own_page


def confirm(visitor, address, mail):
    visitor.page.goto(link_in(mail.wait_for(address, "please confirm"), "/confirm/"))
    visitor.press("Yes, keep me informed")
    visitor.sees("Thank you for confirming")


def follow(visit, letter, **options):
    """A link in a mail opens in a browser that has never been here."""
    visitor = visit(**options)
    visitor.page.clock.install()
    visitor.page.goto(link_in(letter, "/link/"))
    return visitor


def write(visitor, text, button="Send"):
    visitor.page.get_by_label("Your message").fill(text)
    visitor.press(button)
    expect(visitor.page.get_by_role("log")).to_contain_text(text)


def test_lost_first_and_found_later(visit, site_mail, shared_data):
    own, found, *_ = sorted((shared_data / "pets" / "dog" / "famfordog-07").iterdir())
    to_guardian, to_finder = "guardian.1@example.org", "finder.1@example.org"
    own_page = report(visit(), "I lost my pet", own, "Biscuit", to_guardian, site_mail)
    finder = visit()
    report(finder, "I found an animal", found, "By the bakery", to_finder, site_mail)

    alert = site_mail.wait_for(to_guardian, "Likely match")
    assert pictures_in(alert)
    guardian = follow(visit, alert)
    guardian.settles_on("Is this the same animal?")
    guardian.inspect("reunion-compare")
    guardian.press("This is mine")
    guardian.settles_on("Write to the finder")
    guardian.inspect("reunion-claim")
    write(guardian, "That is Biscuit! I will gladly pay a reward.", "Send the message")

    notice = site_mail.wait_for(to_finder, "You have a message")
    assert to_guardian not in text_of(notice)
    finder = follow(visit, notice)
    finder.sees("This message mentions money.")
    finder.press("Ask for proof")
    # The guardian's page is still open, and keeps what is being typed.
    guardian.page.get_by_label("Your message").fill("He has")
    guardian.hears("only the guardian would know")
    expect(guardian.page.get_by_label("Your message")).to_have_value("He has")
    write(guardian, "He has a small scar under his chin.")
    finder.page.get_by_text("Show them my phone").click()
    finder.page.get_by_label("Your phone number").fill("+1 202 555 0143")
    finder.press("Show my number")
    finder.sees("a small scar")
    finder.inspect("reunion-conversation")

    guardian.page.reload()
    expect(guardian.page.get_by_role("link", name="WhatsApp")).to_be_visible()
    assert to_finder not in guardian.page.content()
    guardian.press("My pet is back with me")
    guardian.sees("Waiting for them to confirm")
    finder.hears("Confirm the reunion")
    finder.press("Confirm the reunion")
    finder.sees("Home again")
    finder.inspect("reunion-confirmed")

    site_mail.wait_for(to_guardian, "Home again")
    guardian.page.goto(own_page)
    guardian.sees("Home again")
    guardian.inspect("reunion-closed-report")
    assert visit().page.goto(own_page).status == 404
    assert sum("Likely match" in letter["Subject"] for letter in site_mail.to(to_guardian)) == 1


def test_found_first_and_lost_later(visit, site_mail, shared_data):
    found, own, *_ = sorted((shared_data / "pets" / "dog" / "bcsave-04").iterdir())
    to_guardian, to_finder = "guardian.2@example.org", "finder.2@example.org"
    found_page = report(visit(), "I found an animal", found, "In the park", to_finder, site_mail)
    guardian = visit()
    report(guardian, "I lost my pet", own, "Pepper", to_guardian, site_mail)
    expect(guardian.page.locator("#candidate-1")).to_contain_text("In the park")
    guardian.inspect("reunion-matches")

    finder = follow(visit, site_mail.wait_for(to_finder, "Likely match"))
    finder.press("I found this pet")
    write(finder, "She is safe at my flat.", "Send the message")
    site_mail.wait_for(to_guardian, "You have a message")
    guardian.page.reload()
    guardian.inspect("reunion-inbox")
    guardian.press("1 new message")
    write(guardian, "Thank you! I am on my way.")
    finder.press("It is back with its guardian")
    finder.sees("Waiting for them to confirm")
    guardian.page.reload()
    guardian.press("Confirm the reunion")
    guardian.sees("Home again")
    stranger = visit()
    assert stranger.page.goto(found_page).status == 404

    finder = follow(visit, site_mail.wait_for(to_finder, "Home again"))
    finder.press("Undo the reunion")
    site_mail.wait_for(to_guardian, "A reunion was undone")
    assert stranger.page.goto(found_page).ok


def test_someone_with_no_report_claims_an_animal(visit, site_mail):
    """Needs no photos of real animals, and goes through the pages in the dark."""
    to_guest, to_finder, dark = (
        "guest@example.org",
        "finder.3@example.org",
        {"color_scheme": "dark"},
    )
    finder = visit(**dark)
    found_page = report(finder, "I found an animal", pattern(81), "Shy one", to_finder, site_mail)
    guest = visit(**dark)
    guest.page.goto(found_page)
    guest.inspect("guest-report")
    guest.press("This is mine")
    guest.page.get_by_label("Your email or phone").fill(to_guest)
    guest.inspect("guest-claim")
    write(guest, "Send me the code that you just got.", "Send the message")
    guest.inspect("guest-conversation")
    confirm(guest, to_guest, site_mail)

    finder.page.goto(link_in(site_mail.wait_for(to_finder, "You have a message"), "/link/"))
    finder.sees("This message mentions a code.")
    write(finder, "No.")
    finder.press("Block this person")
    finder.sees("You blocked this person")
    finder.inspect("guest-blocked")

    guest = follow(visit, site_mail.wait_for(to_guest, "You have a message"), **dark)
    guest.sees("This conversation has ended")
    guest.press("Delete my address and messages")
    guest.inspect("guest-delete")
    guest.press("Yes, delete it")
    guest.sees("Your address and your messages are deleted.")
