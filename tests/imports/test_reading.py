"""Files as people save them, and cells as spreadsheets mangle them."""

import zipfile
from contextlib import suppress
from datetime import date, datetime
from io import BytesIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.imports.tables import HEADER, read, run_dry, stray, workbook
from webapp.imports.reading import tables, workbooks
from webapp.imports.reading.albums import Album
from webapp.imports.reading.animals import Animal
from webapp.imports.reading.dates import readings
from webapp.imports.reading.guessing import guess
from webapp.imports.reading.rows import read_animals
from webapp.refusals import Refusal

CLEAN = "Animal ID,Name,Species,Intake Type,Intake Date\n007,Zoé,Cat,Stray,2024-03-04\n"


def reports(folder, content, *options):
    return [report | {"row": 0} for report in read(folder, content, *options)["reports"]]


def one(folder, column, cell):
    content = (
        f'Animal ID,Intake Type,Intake Date,Species,{column}\nA1,Stray,2024-03-04,Other,"{cell}"'
    )
    result = read(folder, content)
    return (result["reports"] or result["skipped"])[0]


@pytest.mark.parametrize(
    "saved",
    [
        *(CLEAN.replace(",", separator) for separator in (";", "\t", "|", " , ")),
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        *(CLEAN.replace("\n", ending) for ending in ("\r\n", "\r", "\n\n,,,,\n", ",,\n")),
        "Intakes, by date\nSpecies: all,Name: any\n\n" + CLEAN,
        CLEAN.replace("é", "e\u0301\0"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("Animal ID", "ANIMAL_ID").replace("Intake Date", " intakedate "),
        CLEAN.replace("007", '"=""007"""'),
        workbook(
            Totals=[["Species", "Count"], ["Cat", 1]],
            Animals=[
                ["Intakes"],
                CLEAN.splitlines()[0].split(","),
                ["007", "Zoé", "Cat", "Stray", datetime(2024, 3, 4, 23, 30)],
            ],
        ),
    ],
    ids=range(17),
)
def test_how_a_file_was_saved_changes_nothing(tmp_path, saved):
    assert reports(tmp_path, saved) == reports(tmp_path, CLEAN)
    assert reports(tmp_path, saved)[0]["name"] == "Zoé"


def test_a_workbook_gives_the_animals_of_all_its_sheets(tmp_path):
    book = workbook(
        Dogs=[["ID", "Species", "Date found", "Chip"], [1.0, "Dog", 45355, 985112000123456]],
        Cats=[["Species", "ID", "Date found"], ["Cat", 2, date(2024, 3, 5)]],
    )
    assert [(r["external_id"], r["date"], r["chips"]) for r in reports(tmp_path, book)] == [
        ("1", "2024-03-04", ["985112000123456"]),
        ("2", "2024-03-05", []),
    ]


@pytest.mark.parametrize(
    "text",
    [
        *("2024-03-14", "2024/03/14 05:00:00+00", "2024-03-14T23:59:00-08:00", "20240314"),
        *("3/14/24 0:00", "14.03.2024", "14-Mar-24", "14MAR2024:10:00:00", "March 14th, 2024"),
        *("2024 Mar 14 12:00:00 AM", "Thu, 14 Mar 2024 10:00", "14 de março de 2024 10h30"),
        *("45365", "45365.75", "1710417600000", "03/14/2024 12 PM"),
        *("Thu Mar 14 10:00:00 PST 2024", "Thu Mar 14 10:00:00 +0000 2024", "Mar 14, 2024 9 a.m."),
        *("Thu Mar 14 10:00:00 GMT+01:00 2024", "qui mar 14 10:00:00 -03 2024", "9:05 14/3/2024"),
        *("Thu Mar 14 2024 10:00:00 GMT-0800 (Pacific Standard Time)", "10:00 PM, 14 March 2024"),
        *("Thu 14 Mar 10:00:00.250 CET 2024", "10:30 - 14/03/2024", "20240314T1030Z"),
    ],
)
def test_a_date_is_read_in_any_spelling(text):
    assert set(readings(text)) - {None} == {date(2024, 3, 14)}


def test_dates_that_could_be_either_way_are_asked_about(tmp_path):
    content = CLEAN.replace("2024-03-04", "03/04/2024")
    asked = run_dry(tmp_path, content)
    assert (asked.exit_code, asked.stdout) == (1, "")
    assert "03/04/2024" in asked.stderr and "--dates day-first" in asked.stderr
    assert reports(tmp_path, content, "--dates", "day-first")[0]["date"] == "2024-04-03"
    settled = content + "8,,Cat,Stray,03/04/2024\n" * 600 + "9,,Cat,Stray,25/04/2024"
    assert reports(tmp_path, settled)[0]["date"] == "2024-04-03"
    mixed = content + "8,,Cat,Stray,04/25/2024\n9,,Cat,Stray,25/04/2024"
    assert "Some dates" in run_dry(tmp_path, mixed).stderr


@pytest.mark.parametrize(
    ("cell", "chips", "warning"),
    [
        *((cell, [], "rounded") for cell in ("9.85E+14", "9,85112E+14", "985112000000000")),
        ("12345", [], "9 to 15"),
        *((cell, [], "") for cell in ("SCAN NO CHIP", "NA", "0")),
        ("985-112-000-123-456", ["985112000123456"], ""),
        ("985,112,000,123,456", ["985112000123456"], ""),
        ("4A12E34567", ["4A12E34567"], ""),
        ("1234E56789", ["1234E56789"], ""),
        *(
            (cell, ["985112000123456"], "")
            for cell in (
                "985112000123456 (not registered)",
                "985 112 000 123 456 - HomeAgain, call 562-555-0100",
                "Scanned 12/3/24: #985112000123456",
                "985112000123456 12/3/24",
            )
        ),
        ("012345678 dead end", ["012345678"], ""),
        ("old AVID*012*345*678, new 4A12E34567", ["012345678", "4A12E34567"], ""),
        ("985112000123456 and 98511200012", ["985112000123456"], "9 to 15"),
        ("985112000000000 HomeAgain", [], "rounded"),
        *((cell, [], "9 to 15") for cell in ("call 5625550100", "985 112 000 123 456 789 new")),
    ],
)
def test_a_damaged_chip_is_flagged_and_never_guessed(tmp_path, cell, chips, warning):
    report = one(tmp_path, "Microchip", cell)
    assert (report["chips"], len(report["warnings"])) == (chips, bool(warning))
    assert warning in "".join(report["warnings"])


@pytest.mark.parametrize(
    ("column", "cell", "key", "expected"),
    [
        ("Breed", "RABBIT SH", "species", "rabbit"),
        ("Breed", "LOP-MINI/MIX", "species", "rabbit"),
        ("Breed", "GUINEA PIG", "species", "other"),
        ("Breed", "FOX TERRIER", "species", "dog"),
        ("Breed", "FOX", "code", "wildlife"),
        ("Color", "BRN TABBY/WHITE", "colour", "Brown Tabby / White"),
        ("Name", "A1 *PANCHO", "name", "Pancho"),
        ("Markings", "Red collar, (562) 555-0100 a@b.org", "description", "Red collar, … …"),
        ("Intake Subtype", "OWNER DIED", "deceased", False),
        ("Intake Subtype", "FLD_CRUEL", "visibility", "private"),
        ("Outcome Type", "RET TO OWNER", "outcome", "returned"),
        ("Outcome Type", "Released to Rescue", "outcome", "transferred"),
        ("Outcome Type", "Unclaimed - Adopted", "outcome", "adopted"),
        ("Outcome Type", "Returned to the owner", "outcome", "returned"),
        ("Intake Subtype", "Wildfire Evacuation", "visibility", "public"),
        ("Intake Subtype", "Police Hold", "visibility", "private"),
        ("Intake Subtype", "Animal Fighting", "visibility", "private"),
        ("Location", "95403(38.48, -122.74)", "place", ""),
        ("Photo", "Rex (https://a.test/1?x=1,2)", "photos", ["https://a.test/1?x=1,2"]),
        ("Photo", "a, b.jpg, c.jpeg; d.png", "photos", ["a, b.jpg", "c.jpeg", "d.png"]),
    ],
)
def test_a_cell_is_understood(tmp_path, column, cell, key, expected):
    assert one(tmp_path, column, cell)[key] == expected


@pytest.mark.parametrize("column", ["Status", "Reason"])
def test_a_case_that_only_a_spare_column_names_stays_private(tmp_path, column):
    content = f"{HEADER},{column}\n{stray(intake='IMPOUND')},Cruelty hold\n{stray('A2')},Available"
    assert [report["visibility"] for report in reports(tmp_path, content)] == ["private", "public"]


@pytest.mark.parametrize("statuses", [["Lost"], ["Lost", "Found", "Reunited"]])
def test_a_status_of_lost_is_a_lost_pet_and_no_outcome(tmp_path, statuses):
    rows = [f"{number},Dog,2024-03-04,{status}" for number, status in enumerate(statuses)]
    first, *_ = reports(tmp_path, "\n".join(["Ref,Species,Date,Status", *rows]))
    assert (first["kind"], first["outcome"], first["visibility"]) == ("lost", "in_care", "public")


@pytest.mark.parametrize(("day", "outcome"), [("2024-03-09", "left"), ("2098-03-09", "in_care")])
def test_an_animal_has_not_left_before_its_release_date(tmp_path, day, outcome):
    assert one(tmp_path, "Release Date", day)["outcome"] == outcome


@pytest.mark.parametrize(("following", "name"), [("Phone", ""), ("Owner phone", "Jane")])
def test_a_name_with_a_phone_number_is_a_persons(tmp_path, following, name):
    content = f"{HEADER},{following}\n{stray(name='Jane')},555-0100"
    assert reports(tmp_path, content)[0]["name"] == name


def test_a_row_that_makes_no_report_has_its_reason(tmp_path):
    faulty = {
        "no_id": stray(""),
        "damaged_id": stray("1.2E+11"),
        "header": HEADER,
        "shifted": stray("A2", name="Rex, the dog"),
        "bad_date": "A3,DOG,STRAY,2024-02-31",
        "no_date": "Total: 5",
    }
    result = read(tmp_path, "\n".join([HEADER, stray(), *faulty.values()]))
    assert [entry["code"] for entry in result["skipped"]] == list(faulty)


def test_a_list_with_no_ids_keeps_a_litter_apart_in_any_order(tmp_path):
    rows = ["Cat,Black,2024-03-04", "Cat,Black,2024-03-04", "Dog,Tan,2024-03-04"]
    forwards, backwards = (
        {r["external_id"] for r in reports(tmp_path, "\n".join(["Species,Colour,Date", *order]))}
        for order in (rows, rows[::-1])
    )
    assert len(forwards) == 3 and forwards == backwards


def test_a_guess_can_be_corrected_and_a_list_with_no_intake_types_stays_private(tmp_path):
    content = "Animal ID,Tag,Species,Date\n1,T9,Cat,2024-03-04"
    assert reports(tmp_path, content)[0]["visibility"] == "private"
    [report] = reports(tmp_path, content, "--kind", "lost", "--column", "tag=external_id")
    assert (report["external_id"], report["kind"], report["visibility"]) == ("T9", "lost", "public")


def zipped(content):
    file = BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.xml", content)
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"", "empty"),
        (HEADER, "no rows"),
        ("Price,Amount\n1,2", "No column was recognised"),
        ("<html><body>Sign in</body></html>", "not a table"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0\0\0\x81", "Save it as XLSX"),
        (zipped("a"), "cannot be read"),
        (zipped(" " * 20_000), "too large"),
        (CLEAN + '8,"Rex,Dog,Stray,2024-03-04\n9,Max,Dog,Stray,2024-03-04', "Row 3"),
        (CLEAN + "8,,Dog,Stray,2024-03-04\n" * 70, "more than 10 rows"),
        ("a," * 1001, "more than 1000 columns"),
    ],
    ids=range(10),
)
def test_a_file_that_cannot_be_imported_says_why(tmp_path, monkeypatch, content, said):
    monkeypatch.setattr(tables, "MOST_ROWS", 10)
    monkeypatch.setattr(workbooks, "MOST_UNPACKED", 10_000)
    done = run_dry(tmp_path, content)
    assert (done.exit_code, done.stdout) == (1, "") and said in done.stderr


CELLS = st.text(max_size=12) | st.sampled_from(["STRAY", "1/2/03", "٣/٤/²", "1e999", "nan", "\0"])


@settings(max_examples=60)
@given(st.lists(st.lists(CELLS, min_size=11, max_size=11), max_size=4))
def test_no_cell_can_break_the_reader(rows):
    quoted = [",".join('"{}"'.format(cell.replace('"', '""')) for cell in row) for row in rows]
    content = "\n".join([f"{HEADER},Lat,Lon,Chip,Photo", *quoted]).encode()
    with suppress(Refusal):
        table = tables.Table(BytesIO(content))
        animals = list(read_animals(table, guess(table), date.today()))
        assert len(animals) == len(list(table.rows()))
        for animal in animals:
            assert Animal.from_json(animal.as_json()).as_json() == animal.as_json()


@pytest.mark.parametrize(
    ("external_id", "named", "expected"),
    [
        ("A1", [], ["x/A1.JPG", "x/a1_2.jpg"]),
        ("7", [], ["7/1.jpg"]),
        ("1", [], []),
        ("A1", ["C:\\Photos\\Zoé.png", "8/1", "1.jpg"], ["x/Zoe\u0301.png", "8/1.jpg", None]),
    ],
)
def test_a_photo_goes_to_one_animal_or_to_none(external_id, named, expected):
    paths = ["x/A1.JPG", "x/a1_2.jpg", "x/A1-2.jpg", "7/1.jpg", "8/1.jpg", "x/Zoe\u0301.png"]
    assert Album(paths).of(Animal(2, external_id, photos=named)) == expected
