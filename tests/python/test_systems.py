"""Radio, requests, signals, lights and archives."""

import math
import pickle
import struct

import pytest

import ambience
from ambience import Lamp, Tag


def test_a_radio_airs_an_event_once():
    radio = ambience.Radio(extra_segments=1)
    news = [Tag(event, 7, "news") for event in (1, 2, 3)]
    alarms = [Tag(event, 2**64 - 1, "emergency", 5) for event in range(10, 40)]
    radio.push(*news, news[0], Tag(4, 0, 7))
    radio.push(*alarms, emergency=True)
    radio.update(1)
    assert radio.accepted() == [*news, Tag(4, 0, 7)] and radio.info.suppressed == 1
    assert radio.accepted(emergency=True) == radio.peek_emergencies() == alarms
    assert (radio.pop_newest("news"), radio.pop_oldest("news")) == (news[2], news[0])
    assert radio.peek("news") == [news[1]] and radio.pop_emergency() == alarms[0]
    radio.flush("news")
    assert radio.pop_newest("news") is None
    for segment in "new", 8:
        with pytest.raises(ambience.InvalidArgumentError):
            radio.pop_newest(segment)
    radio.clear(timeout=math.inf)
    assert radio.peek(7) == []
    radio.set_mode("menu")
    with pytest.raises(ambience.WrongStateError):
        radio.push(news[0])


def test_an_update_waits_for_writers_and_orders_them():
    radio = ambience.Radio()
    with ambience.RadioWriter(radio, 1, order_key=2) as second:
        second.push(Tag(2, 0, "news"))
        with pytest.raises(ambience.FullError) as _still_holds_its_traceback:  # noqa: F841
            second.push(Tag(3, 0, "news"))
        with ambience.RadioWriter(radio, 1, order_key=1) as first:
            first.push(Tag(1, 0, "news"))
        with pytest.raises(ambience.BusyError):
            radio.update(1, timeout=0.01)
    radio.update(1, timeout=0)
    assert [tag.event for tag in radio.accepted()] == [1, 2]


def test_requests_back_off_and_keep_their_ids_in_a_pickle():
    requests = ambience.Requests(tick_interval=1, max_failures=2)
    ids = [requests.open(value, reversed=value == 1) for value in range(20)]
    assert [request.value for request in requests.update(1)] == list(range(20))
    assert requests.fail(ids[1]).record == ambience.RequestRecord(
        fail_count=1, cooldown=4, flags=ambience.RequestFlag.REVERSED)
    requests = pickle.loads(pickle.dumps(requests))
    assert ids[1] not in [request.id for request in requests.update(2)]
    requests.retry_now(ids[1])
    assert ids[1] in [request.id for request in requests.update(3)]
    assert requests.fail(ids[1]).state == "abandoned"
    requests.dispatch(ids[0])
    assert requests[ids[0]].state == "dispatched"
    requests.complete(ids[0])
    requests.cancel(ids[2])
    assert [request.id for request in requests] == ids[3:] and len(requests) == 17
    assert ids[3] in requests and ids[2] not in requests and requests.info.cancelled == 1
    with pytest.raises(ambience.StaleHandleError):
        requests.cancel(ids[2])


def test_a_bare_record_counts_down():
    record = ambience.RequestRecord()
    record.fail()
    record.fail()
    assert [record.tick() for _ in range(4)] == [False, False, False, True]


def test_a_signal_is_a_set_that_can_change_during_a_visit():
    signal = ambience.Signal(10)
    with pytest.raises(ambience.InvalidArgumentError):
        signal.add(2**32 + 1)
    signal.grow(10_000)
    for entity in 9999, 0, 64:
        signal.add(entity)
    assert 64 in signal and 1 not in signal and 2**32 + 64 not in signal and len(signal) == 3
    twin = pickle.loads(pickle.dumps(signal))
    for entity in signal:
        signal.discard(entity)
    assert (list(signal), list(twin), twin.capacity) == ([], [0, 64, 9999], 10_000)


def test_a_junction_passes_green_to_the_waiting_group():
    main, side = ambience.Light(vehicle_groups={1}), ambience.Light(pedestrian_groups=[2, 2])
    junction = ambience.Junction(2, [main, side])
    assert (junction.phase, junction.current_group, junction.next_group) == ("beginning", None, 1)
    assert main.vehicle_lamps == Lamp.RED | Lamp.YELLOW
    for _ in range(7):
        junction.step(waiting={2})
    junction = pickle.loads(pickle.dumps(junction))
    main, side = junction.lights
    assert (junction.phase, junction.current_group, junction.steps) == ("ongoing", 2, 0)
    assert (main.vehicle_lamps, side.pedestrian_lamps) == (Lamp.RED, Lamp.GREEN)
    with pytest.raises(ambience.InvalidArgumentError):
        junction.step({17})


def test_an_archive_holds_objects_between_numbers(field):
    light = ambience.Light(vehicle_groups={1, 3}, pedestrian_groups={2})
    junction, record = ambience.Junction(3, [light]), ambience.RequestRecord(cooldown=9)
    writer = ambience.Writer()
    for bits in 8, 16, 32, 64:
        writer.write_uint(2**bits - 1, bits)
    writer.write_float(0.5)
    writer.write_float(0.1, 64)
    for item in field, light, junction, record:
        item.write(writer)
    writer.write_bytes(b"end")
    with pytest.raises(ambience.InvalidArgumentError):
        writer.write_uint(256, 8)
    assert writer.getvalue().startswith(b"\xff" * 15 + struct.pack("<fd", 0.5, 0.1))

    reader = ambience.Reader(writer.getvalue())
    assert all(reader.read_uint(bits) == 2**bits - 1 for bits in (8, 16, 32, 64))
    assert (reader.read_float(), reader.read_float(64)) == (0.5, 0.1)
    assert ambience.Field.read(reader).to_bytes() == field.to_bytes()
    assert ambience.Light.read(reader) == light
    assert ambience.Junction.read(reader, [light]).group_count == 3
    assert ambience.RequestRecord.read(reader) == record
    for too_much in reader.read_uint, lambda: reader.read_bytes(2**60):
        with pytest.raises(ambience.BadDataError):
            too_much()
    assert reader.read_bytes(3) == b"end" and reader.remaining == 0
