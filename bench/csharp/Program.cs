// Rivals WORK COUNT SEED ROUNDS: times one kind of work, and prints the samples as JSON.
// With no arguments it lists the kinds.
using System;
using System.Diagnostics;
using System.Runtime.InteropServices;
using System.Text.Json;

static class Program
{
    const int ThreadCpuClock = 3;  // CLOCK_THREAD_CPUTIME_ID, as on the C++ side

    [DllImport("libc")]
    static extern int clock_gettime(int clock, [Out] long[] time);

    static long Nanoseconds()
    {
        var time = new long[2];
        if (clock_gettime(ThreadCpuClock, time) != 0) throw new PlatformNotSupportedException("no thread CPU clock");
        return time[0] * 1_000_000_000 + time[1];
    }

    static void Print(object value) => Console.WriteLine(JsonSerializer.Serialize(value));

    static void Main(string[] arguments)
    {
        if (arguments.Length == 0)
        {
            Print(new { runtime = RuntimeInformation.FrameworkDescription, work = Work.ByName.Keys });
            return;
        }
        uint count = uint.Parse(arguments[1]);
        Func<uint, uint> run = Work.ByName[arguments[0]](uint.Parse(arguments[2]));

        // The JIT profiles a hot method and recompiles it in the background, in several stages.
        for (var warming = Stopwatch.StartNew(); warming.ElapsedMilliseconds < 1500;) run(count / 256 + 1);

        var times = new long[int.Parse(arguments[3])];
        uint checksum = 0;
        for (int round = 0; round < times.Length; ++round)
        {
            long start = Nanoseconds();
            checksum = run(count);
            times[round] = Nanoseconds() - start;
        }
        Print(new { checksum, times });
    }
}
