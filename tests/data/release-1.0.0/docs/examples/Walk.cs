// The walk of game_loop.c, in C#. It prints the same gains.
//
//     mcs Walk.cs Ambience.cs && mono Walk.exe tuned.conf
using System;
using System.Globalization;
using System.IO;
using System.Text;
using Ambience;

static class Walk
{
    static void Main(string[] arguments)
    {
        using (var field = new Field())
        using (var listener = new Listener(field))
        {
            Deposit[] town = {
                new Deposit { X = -400, Z = 100, Channel = field.Channel("forest"), Amount = 4 },
                new Deposit { X = -150, Z = 150, Channel = field.Channel("forest"), Amount = 2.5f },
                new Deposit { X = 100, Z = -50, Channel = field.Channel("traffic"), Amount = 1.5f },
                new Deposit { X = 450, Z = 200, Channel = field.Channel("industrial"), Amount = 3 },
            };
            field.Deposit(town);
            field.Sweep();
            string settings = arguments.Length > 0 ? arguments[0] : "tuned.conf";
            listener.LoadSettings(File.ReadAllBytes(settings));

            bool swept = true;
            for (int frame = 0; frame <= 2400; frame++)
            {
                if (swept)
                    field.Deposit(town);
                swept = field.Tick();
                float seconds = frame == 0 ? float.PositiveInfinity : 0.01f;
                listener.Update(-600 + 0.5f * frame, 2, 0, seconds);
                Print(frame / 100.0, listener.Gains);
            }
        }
    }

    static void Print(double time, Gains[] channels)
    {
        var row = new StringBuilder(time.ToString("F2", CultureInfo.InvariantCulture));
        foreach (Gains gains in channels)
            row.AppendFormat(CultureInfo.InvariantCulture, ",{0:G9},{1:G9}", gains.Far, gains.Near);
        Console.WriteLine(row);
    }
}
