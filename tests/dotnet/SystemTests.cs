namespace Ambience.Tests;

internal static class SystemTests
{
    public static void TheRadioSuppressesRepeats()
    {
        using var radio = new Radio(new() { ExtraSegments = 1 });
        RadioTag jam = new(1, 7, Segment.News), fair = new(2, 8, Segment.News), own = new(3, 9, Segment.FirstExtra);
        RadioTag fire = new(ulong.MaxValue, 5, Segment.Emergency, 60);
        Fails(Status.WrongState, "", () => radio.Push(jam));
        radio.SetMode(RadioMode.Game);
        radio.Push([jam, jam, fair, own]);
        radio.Push(fire, RadioInput.Emergency);
        radio.Update(1, Timeout.Infinite);
        True(radio.GetAccepted().ToArray().SequenceEqual([jam, fair, own]));
        Equal(fire, radio.GetAccepted(RadioInput.Emergency).At(0));
        var tags = new RadioTag[1];
        Equal((2, jam, 1, fire), (radio.Peek(Segment.News, tags), tags[0], radio.PeekEmergencies(tags), tags[0]));
        Equal((true, fair), (radio.TryPopNewest(Segment.News, out RadioTag tag), tag));
        Equal((true, jam), (radio.TryPopOldest(Segment.News, out tag), tag));
        Equal((true, fire), (radio.TryPopEmergency(out tag), tag));
        radio.Flush(Segment.FirstExtra);
        Equal((false, 1), (radio.TryPopOldest(Segment.FirstExtra, out _), radio.GetInfo().Suppressed));
        radio.Clear();
        Equal((0, "news", null), (radio.GetInfo().Accepted, Library.NameOf(Segment.News), Library.NameOf(own.Segment)));
    }

    public static void AnUpdateWaitsForWritersAndTakesThemByKey()
    {
        var radio = new Radio();
        using RadioWriter late = new(radio), early = new(radio);
        radio.SetMode(RadioMode.Game);
        Throws<InvalidOperationException>(() => late.Push(default(RadioTag)));
        late.Open(1, orderKey: 2);
        early.Open(1, orderKey: 1);
        Throws<InvalidOperationException>(() => late.Open(1));
        late.Push(new RadioTag(2, 0, Segment.News));
        early.Push([new RadioTag(1, 0, Segment.News)]);
        Fails(Status.Full, "", () => late.Push(default(RadioTag)));
        late.Close();
        Throws<InvalidOperationException>(late.Close);
        True(!radio.TryUpdate(1));
        Fails(Status.Busy, "", () => radio.Update(1));
        early.Dispose();
        True(radio.TryUpdate(1));
        Same([1UL, 2UL], radio.GetAccepted().ToArray().Select(tag => tag.Event));
        late.Open(1);
        radio.Dispose();
        late.Push(default(RadioTag));
    }

    public static void RequestsBackOffAndKeepTheirIdsWhenStored()
    {
        using var first = new ServiceRequests(new() { TickInterval = 1, MaxFailures = 3 });
        ulong place = first.Open(70), vehicle = first.Open(80, reversed: true);
        Same([70UL, 80UL], first.Update(1).ToArray().Select(entry => entry.Value));
        first.Dispatch(place);
        RequestRecord record = first.Fail(vehicle).Record;
        Equal((1, 4, RequestTraits.Reversed), (record.FailCount, record.Cooldown, record.Flags));
        using ServiceRequests requests = ServiceRequests.Read(Stored(first.Write));
        Equal((0, 2), (requests.Update(2).Length, requests.List([])));
        requests.RetryNow(vehicle);
        Equal(vehicle, requests.Update(3).At(0).Id);
        Equal((true, RequestState.Dispatched), (requests.TryGet(place, out RequestEntry found), found.State));
        requests.Complete(place);
        requests.Cancel(vehicle);
        Equal((false, 1), (requests.TryGet(place, out _), requests.GetInfo().Cancelled));
        Fails(Status.StaleHandle, "", () => requests.Cancel(place));

        record.Fail();
        Equal((false, 2, 3), (record.Tick(), record.FailCount, record.Cooldown));
        Equal(record, RequestRecord.Read(Stored(record.Write)));
    }

    public static void ASignalVisitsItsSetBits()
    {
        using var first = new EntitySignal(10);
        Fails(Status.InvalidArgument, "5000", () => first.Set(5000));
        first.Grow(5001);
        foreach (int entity in new[] { 5000, 0, 3, 4 })
            first.Set(entity);
        first.Clear(4);
        using EntitySignal signal = EntitySignal.Read(Stored(first.Write));
        Same([0, 3, 5000], signal);
        Equal((5001, 3, true, false), (signal.Capacity, signal.Count(), signal.IsSet(3), signal.IsSet(-1)));
    }

    public static void AJunctionGivesGreenToItsFirstGroup()
    {
        TrafficLight[] lights = [new(1, 2), new(2, 1)];
        var junction = new Junction(2, lights);
        Equal(Lamps.Red | Lamps.Yellow, lights[0].VehicleLamps);
        junction.Step(3, lights);
        Equal((1, "ongoing"), (junction.CurrentGroup, Library.NameOf(junction.Phase)));
        Equal((Lamps.Green, Lamps.Red), (lights[0].VehicleLamps, lights[0].PedestrianLamps));
        Equal(junction, Junction.Read(Stored(junction.Write)));
        Equal(lights[1], TrafficLight.Read(Stored(lights[1].Write)));
    }

    private static ArchiveReader Stored(Action<ArchiveWriter> write)
    {
        var writer = new ArchiveWriter();
        write(writer);
        return new ArchiveReader(writer.ToArray(), ArchiveWriter.RecordVersion);
    }
}
