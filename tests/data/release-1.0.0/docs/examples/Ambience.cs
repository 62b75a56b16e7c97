// A field and a listener through P/Invoke. For Unity or Godot, copy this file into the project and
// put the library where the engine finds native plug-ins. It needs no unsafe code, and a frame's
// calls make no garbage.
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Ambience
{
    [StructLayout(LayoutKind.Sequential)]
    public struct Deposit
    {
        public float X, Z;
        public uint Channel;
        public float Amount;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Gains
    {
        public float Far, Near, East, North;
    }

    public sealed class Field : IDisposable
    {
        internal IntPtr Handle;
        public readonly int ChannelCount;

        public Field(int cellsPerSide = 64, float mapSize = 14336,
                     float centerX = 0, float centerZ = 0)
        {
            Native.FieldDef def;
            Native.amb_field_def_init(out def, (uint)Marshal.SizeOf(typeof(Native.FieldDef)));
            def.CellsPerSide = (uint)cellsPerSide;
            def.MapSize = mapSize;
            def.CenterX = centerX;
            def.CenterZ = centerZ;
            Native.Check(Native.amb_field_create(IntPtr.Zero, ref def, out Handle));
            ChannelCount = (int)def.ChannelCount;
        }

        public uint Channel(string name)
        {
            uint channel;
            byte[] text = Encoding.UTF8.GetBytes(name + "\0");
            Native.Check(Native.amb_field_find_channel(Handle, text, out channel));
            return channel;
        }

        public void Deposit(Deposit[] deposits) =>
            Native.Check(Native.amb_field_deposit(Handle, deposits, (ulong)deposits.Length));

        public void Sweep() => Native.Check(Native.amb_field_sweep(Handle));

        // True if it swept, and the world should deposit again.
        public bool Tick(ulong frames = 1)
        {
            bool swept;
            Native.Check(Native.amb_field_tick(Handle, frames, out swept));
            return swept;
        }

        // Dispose of its listeners first.
        public void Dispose()
        {
            Native.amb_field_destroy(Handle);
            Handle = IntPtr.Zero;
        }
    }

    public sealed class Listener : IDisposable
    {
        const int UnknownChannelsFail = 0;

        IntPtr handle;
        readonly float[] position = new float[3];
        public readonly Gains[] Gains;

        public Listener(Field field)
        {
            Native.Check(Native.amb_listener_create(field.Handle, IntPtr.Zero, out handle));
            Gains = new Gains[field.ChannelCount];
        }

        // The bytes of a file that the viewer saved.
        public void LoadSettings(byte[] text)
        {
            Native.Check(Native.amb_listener_read_settings(
                handle, text, (ulong)text.Length, UnknownChannelsFail));
        }

        // Metres east, up and north. Fills Gains.
        public void Update(float x, float y, float z, float seconds)
        {
            position[0] = x;
            position[1] = y;
            position[2] = z;
            Native.Check(Native.amb_listener_update(
                handle, position, seconds, Gains, (uint)Gains.Length));
        }

        public void Dispose()
        {
            Native.amb_listener_destroy(handle);
            handle = IntPtr.Zero;
        }
    }

    static class Native
    {
        const string Library = "ambience";

        [StructLayout(LayoutKind.Sequential)]
        internal struct FieldDef
        {
            public uint Size, CellsPerSide;
            public float MapSize, CenterX, CenterZ;
            public uint SweepsPerDay, ChannelCount, Reserved;
            public IntPtr ChannelNames, Allocator;
        }

        internal static void Check(int status)
        {
            // The library owns the text, so it must not be returned as a string, which .NET frees.
            if (status != 0)
                throw new InvalidOperationException(Marshal.PtrToStringUTF8(amb_last_error()));
        }

        [DllImport(Library)] static extern IntPtr amb_last_error();
        [DllImport(Library)] internal static extern void amb_field_def_init(
            out FieldDef def, uint size);
        [DllImport(Library)] internal static extern int amb_field_create(
            IntPtr device, ref FieldDef def, out IntPtr field);
        [DllImport(Library)] internal static extern void amb_field_destroy(IntPtr field);
        [DllImport(Library)] internal static extern int amb_field_find_channel(
            IntPtr field, byte[] name, out uint channel);
        [DllImport(Library)] internal static extern int amb_field_deposit(
            IntPtr field, Deposit[] deposits, ulong count);
        [DllImport(Library)] internal static extern int amb_field_sweep(IntPtr field);
        [DllImport(Library)] internal static extern int amb_field_tick(
            IntPtr field, ulong frames, out bool swept);
        [DllImport(Library)] internal static extern int amb_listener_create(
            IntPtr field, IntPtr def, out IntPtr listener);
        [DllImport(Library)] internal static extern void amb_listener_destroy(IntPtr listener);
        [DllImport(Library)] internal static extern int amb_listener_read_settings(
            IntPtr listener, byte[] text, ulong length, int unknown);
        [DllImport(Library)] internal static extern int amb_listener_update(
            IntPtr listener, float[] position, float seconds, [Out] Gains[] gains, uint count);
    }
}
