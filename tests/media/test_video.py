import io
import socket
from fractions import Fraction

import av
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reid_engine.media import containers, video
from reid_engine.media.errors import Cause, MediaError
from reid_engine.media.video import check_video, describe_video, is_video, read_frame, read_frames
from tests.media.films import Pipe, counting, film, number_of

CONTAINERS = {
    "a.mp4": "libx264",
    "a.mkv": "libx264",
    "a.ts": "libx264",
    "a.m2ts": "libx264",
    "a.flv": "libx264",
    "a.avi": "mpeg4",
    "a.wmv": "wmv2",
    "a.webm": "libvpx-vp9",
}
SHARED_SIZES = {
    "bbb_176x144_128kbps_15fps_h263.3gp": (176, 144),
    "bear-vp9.webm": (320, 240),
    "bt601.mov": (640, 428),
    "dolbyVision-hdr.MOV": (720, 1280),
    "hlg10-color-test.mp4": (1920, 1080),
    "sample_portrait.mp4": (720, 1080),
    "sample_rotate_and_reflect.mp4": (720, 1080),
}


def cause_of(source, read=describe_video):
    with pytest.raises(MediaError) as refusal:
        read(source)
    return refusal.value.cause


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return film(tmp_path_factory.mktemp("clip") / "a.mp4", counting(60), options={"g": "12"})


def test_the_content_tells_videos_from_photos_and_each_video_is_read_whole(shared_data):
    videos = [path for path in (shared_data / "formats").glob("*/*") if is_video(path)]
    assert {path.name for path in videos} == set(SHARED_SIZES)
    for path in videos:
        info = describe_video(path)
        assert ((info.width, info.height), info.cut_off) == (SHARED_SIZES[path.name], False)
        assert tuple(frame.time for frame in read_frames(path)) == info.frame_times


def test_a_turned_and_mirrored_video_looks_like_its_upright_twin(shared_data):
    folder = shared_data / "formats" / "androidx-media"
    turned = read_frame(folder / "sample_rotate_and_reflect.mp4", 0.5).astype(int)
    assert np.abs(turned - read_frame(folder / "sample_portrait.mp4", 0.5)).mean() < 4


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("quarters", range(4))
def test_all_eight_orientations(tmp_path, quarters, mirrored):
    stored = np.zeros((48, 64, 3), np.uint8)
    stored[:16, :16] = 255
    path = film(
        tmp_path / "a.mp4",
        [stored],
        prepare=lambda stream: stream.set_display_rotation(90 * quarters, hflip=mirrored),
    )
    shown = np.rot90(stored, quarters)[:, :: -1 if mirrored else 1]
    assert np.array_equal(read_frame(path, 0) > 128, shown > 128)


def test_wide_pixels_are_made_square(tmp_path):
    def widen(stream):
        stream.cctx.sample_aspect_ratio = Fraction(3, 2)

    assert read_frame(film(tmp_path / "a.mp4", counting(1), prepare=widen), 0).shape == (48, 96, 3)


def flat_video(path, size, pixel_format, yuv, **tags):
    with av.open(path, "w") as container:
        stream = container.add_stream("libx264", 10, {"crf": "1"})
        frame = av.VideoFrame(*size, pixel_format)
        for plane, level in zip(frame.planes, yuv, strict=True):
            np.frombuffer(plane, np.uint16 if "10" in pixel_format else np.uint8)[:] = level
        for name, value in tags.items():
            setattr(frame, name, value)
            setattr(stream.cctx, name, value)
        stream.cctx.width, stream.cctx.height, stream.cctx.pix_fmt = *size, pixel_format
        container.mux(stream.encode(frame) + stream.encode())
    return read_frame(path, 0)[8, 8].astype(int)


@pytest.mark.parametrize(
    ("size", "yuv", "tags"),
    [
        ((64, 48), (100, 102, 192), {}),
        ((1280, 720), (88, 110, 192), {}),
        ((64, 48), (88, 110, 192), {"colorspace": 1}),
        ((64, 48), (98, 98, 201), {"colorspace": 6, "color_range": 2}),
    ],
    ids=["untagged SD", "untagged HD", "BT.709", "full range"],
)
def test_one_red_comes_out_of_each_colour_encoding(tmp_path, size, yuv, tags):
    red = flat_video(tmp_path / "a.mp4", size, "yuv420p", yuv, **tags)
    assert np.abs(red - (200, 55, 45)).max() <= 4


@pytest.mark.parametrize(("curve", "grey", "white"), [(18, 0.38, 0.75), (16, 0.38, 0.58)])
def test_hdr_grey_card_and_paper_get_their_usual_brightness(tmp_path, curve, grey, white):
    """The signal levels are ITU-R BT.2408's, for HLG and for PQ."""

    def shown(level):
        yuv = (round(64 + 876 * level), 512, 512)
        tags = {"colorspace": 9, "color_primaries": 9, "color_trc": curve}
        return flat_video(tmp_path / "a.mp4", (64, 48), "yuv420p10le", yuv, **tags)

    assert np.abs(shown(grey) - 101).max() <= 4
    assert np.abs(shown(white) - 225).max() <= 4
    assert shown(white + 0.1).min() > shown(white).max() + 5


@pytest.mark.parametrize("name", CONTAINERS)
def test_seeking_finds_the_frame_in_each_container(tmp_path, name):
    options = {"g": "25", "b": "2M"}
    path = film(tmp_path / name, counting(60), codec=CONTAINERS[name], options=options)
    info = describe_video(path)
    assert (len(info.frame_times), info.cut_off) == (60, False)
    for number in (0, 24, 25, 37, 59):
        assert number_of(read_frame(path, info.frame_times[number])) == number


@settings(max_examples=15)
@given(st.lists(st.sampled_from([8, 33, 40, 700]), min_size=2, max_size=40), st.data())
def test_at_any_frame_rate_each_slot_gives_its_first_frame(gaps, data):
    times = (np.cumsum([0, *gaps]) / 1000).tolist()
    options = {"g": "9", "qp": "10"}
    file = film(io.BytesIO(), counting(len(times)), times, format="matroska", options=options)
    start = data.draw(st.sampled_from(times))
    firsts = {}
    for number, time in enumerate(times):
        if time >= start:
            firsts.setdefault(video.slot_of(time, 4), (time, number))
    read = [(frame.time, number_of(frame.pixels())) for frame in read_frames(file, start, rate=4)]
    assert read == list(firsts.values())


def test_a_recording_that_states_no_length_is_measured():
    file = io.BytesIO(film(Pipe(), counting(30), format="webm", codec="libvpx-vp9").getvalue())
    with av.open(io.BytesIO(file.getvalue())) as container:
        assert container.duration is None
    info = check_video(file)
    assert (info.seconds, info.cut_off, file.tell()) == (pytest.approx(3, abs=0.11), False, 0)
    assert number_of(read_frame(file, 2)) == 20


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.avi", "a.flv"])
def test_a_cut_off_file_gives_what_is_there_and_says_so(tmp_path, name):
    whole = film(tmp_path / name, counting(60), codec=CONTAINERS[name]).read_bytes()
    file = io.BytesIO(whole[: len(whole) * 2 // 3])
    info = describe_video(file)
    assert info.cut_off
    assert 0.5 < info.seconds < 5.5
    assert len(list(read_frames(file))) >= len(info.frame_times) - 1


def test_a_file_that_lost_its_index_is_called_cut_off():
    whole = film(io.BytesIO(), counting(20), format="mov").getvalue()
    assert cause_of(io.BytesIO(whole[: len(whole) // 2])) is Cause.CUT_OFF


@settings(max_examples=60)
@given(st.lists(st.tuples(st.integers(0, 2500), st.integers(0, 255)), min_size=1, max_size=30))
def test_damage_gives_frames_or_a_media_error(clip, changes):
    data = bytearray(clip.read_bytes())
    for position, value in changes:
        data[position] = value
    try:
        describe_video(io.BytesIO(data))
    except MediaError:
        return
    assert [frame.pixels(32) for frame in read_frames(io.BytesIO(data))]


@pytest.mark.parametrize(
    ("name", "codec"),
    [("a.m4a", "aac"), ("a.aac", "aac"), ("a.mp3", "mp3"), ("a.wav", "pcm_s16le")],
)
def test_sound_alone_is_refused(tmp_path, name, codec):
    with av.open(tmp_path / name, "w") as container:
        stream = container.add_stream(codec, 44100)
        sound = av.AudioFrame.from_ndarray(np.zeros((1, 44100), np.int16), "s16", "mono")
        sound.sample_rate = 44100
        container.mux(stream.encode(sound) + stream.encode())
    assert is_video(tmp_path / name)
    assert cause_of(tmp_path / name) is Cause.NO_PICTURE


def test_empty_and_foreign_files_are_refused():
    assert cause_of(io.BytesIO(), check_video) is Cause.EMPTY
    assert cause_of(io.BytesIO(b"name,colour\nRex,brown\n"), check_video) is Cause.UNREADABLE


@pytest.mark.parametrize("file", [io.BytesIO, Pipe], ids=["stated length", "none stated"])
def test_the_limit_on_length(file):
    def lasting(seconds):
        made = film(file(), counting(3), [0, 1, seconds - 0.1], format="matroska")
        return io.BytesIO(made.getvalue())

    assert describe_video(lasting(video.MAX_SECONDS)).seconds == pytest.approx(video.MAX_SECONDS)
    assert cause_of(lasting(video.MAX_SECONDS + 1)) is Cause.TOO_LONG


@pytest.mark.parametrize("name", ["a.mp4", "a.ts", "a.webm"])
def test_the_limit_on_a_frame(tmp_path, monkeypatch, name):
    monkeypatch.setattr(containers, "MAX_FRAME_PIXELS", 64 * 48 - 1)
    path = film(tmp_path / name, counting(3), codec=CONTAINERS[name])
    assert cause_of(path) is Cause.TOO_MANY_PIXELS


def test_a_playlist_opens_no_other_file_or_address(tmp_path):
    private = film(tmp_path / "private.ts", counting(5))
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        address = f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"
        hls = "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{}\n#EXT-X-ENDLIST\n"
        for name, text in {
            "near.m3u8": hls.format(private),
            "far.m3u8": hls.format(address),
            "script.mp4": "ffconcat version 1.0\nfile private.ts\n",
        }.items():
            (tmp_path / name).write_text(text)
            assert cause_of(tmp_path / name) is Cause.UNREADABLE
        with pytest.raises(BlockingIOError):
            server.accept()
