namespace Ambience;

/// <summary>Gives green to each of its signal groups in turn. Pass it the same lights each time. Groups count
/// from 1, and group g is bit g - 1 of a mask. <see cref="Step"/> changes it in place, so call that on a
/// variable, a field or an array's element.</summary>
public unsafe struct Junction
{
    /// <summary>Frames from one step to the next.</summary>
    public const int StepFrames = 64;

    /// <summary>Starts in the beginning phase of group 1, and sets the lamps of the lights.</summary>
    public Junction(int groupCount, Span<TrafficLight> lights)
    {
        fixed (TrafficLight* first = lights)
            Check(amb_junction_init(out this, NotNegative(groupCount), first, lights.Length));
    }

    /// <summary>From 1 to <see cref="Limits.MaxJunctionGroups"/>.</summary>
    public byte GroupCount { get; }
    /// <summary>The present phase.</summary>
    public JunctionPhase Phase { get; }
    /// <summary>Steps finished in this phase, up to 255.</summary>
    public byte Steps { get; }
    /// <summary>The group that has green; 0 until the first ongoing phase.</summary>
    public byte CurrentGroup { get; }
    /// <summary>The group that gets green next; 0 during an ongoing phase.</summary>
    public byte NextGroup { get; }

    /// <summary>Takes five bytes.</summary>
    public static Junction Read(ArchiveReader reader) => NotNull(reader).Take<Junction>(amb_junction_read);

    /// <summary>Appends five bytes. Store the lights separately.</summary>
    public readonly void Write(ArchiveWriter writer) => NotNull(writer).Append(
        this, (Junction junction, ref WriterState state) => amb_junction_write(junction, ref state));

    /// <summary>Takes one step. Green passes to the next group in <paramref name="waitingMask"/> after 2 steps, or
    /// after 6 if the current one is waiting too. A group with only pedestrian heads always waits.</summary>
    public void Step(int waitingMask, Span<TrafficLight> lights)
    {
        fixed (TrafficLight* first = lights)
            Check(amb_junction_step(ref this, waitingMask, first, lights.Length));
    }
}

/// <summary>A vehicle head and a pedestrian head, each with a mask of groups. A head whose mask is 0 is dark.</summary>
public struct TrafficLight(ushort vehicleGroups, ushort pedestrianGroups)
{
    /// <summary>The lamps of both heads, in the low byte. The high byte is the game's, and is kept.</summary>
    public ushort State { get; set; }
    /// <summary>The groups of the vehicle head.</summary>
    public ushort VehicleGroups { get; set; } = vehicleGroups;
    /// <summary>The groups of the pedestrian head.</summary>
    public ushort PedestrianGroups { get; set; } = pedestrianGroups;
    /// <summary>What the vehicle head shows.</summary>
    public readonly Lamps VehicleLamps => (Lamps)(State & 15);
    /// <summary>What the pedestrian head shows.</summary>
    public readonly Lamps PedestrianLamps => (Lamps)((State >> 4) & 15);

    /// <summary>Takes six bytes, or two from the first record version.</summary>
    public static TrafficLight Read(ArchiveReader reader) => NotNull(reader).Take<TrafficLight>(amb_light_read);

    /// <summary>Appends six bytes.</summary>
    public readonly void Write(ArchiveWriter writer) => NotNull(writer).Append(
        this, (TrafficLight light, ref WriterState state) => amb_light_write(light, ref state));
}

/// <summary>The lamps of one head.</summary>
[Flags]
public enum Lamps
{
    /// <summary>The head is dark.</summary>
    None = 0,
    /// <summary>Red is lit.</summary>
    Red = 1,
    /// <summary>Yellow is lit.</summary>
    Yellow = 2,
    /// <summary>Green is lit.</summary>
    Green = 4,
    /// <summary>The lit lamps flash.</summary>
    Flashing = 8,
}

/// <summary>A part of a junction's cycle.</summary>
public enum JunctionPhase : byte
{
    /// <summary>One step of red and yellow for the next group's vehicles.</summary>
    Beginning,
    /// <summary>Two steps or more of green for the current group.</summary>
    Ongoing,
    /// <summary>Two steps of yellow for vehicles, and flashing green for pedestrians.</summary>
    Ending,
    /// <summary>One step of red, except for heads that are in both groups.</summary>
    Changing,
}
