// What the generated programs call, and their driver: the twin of runtime.hpp and driver.hpp.
using System;
using System.Collections.Generic;
using System.IO;
using System.Text;

class Thrown : Exception { public int id; }
class Odd : Thrown { public Odd(int number) { id = number; } }
class Even : Thrown { public Even(int number) { id = number; } }

static partial class Conformance {
    static readonly StreamWriter Output = new StreamWriter(Console.OpenStandardOutput()) { NewLine = "\n" };
    static readonly StringBuilder Events = new StringBuilder();
    static void Say(string word, int number) => Events.Append(' ').Append(word).Append(number);

    const int kFaultNone = 0, kFaultInStep = 1, kFaultInDispose = 2;

    static void FailIf(bool fails, int id) {
        if (fails) throw new Odd(id);
    }

    class Resource : IDisposable {
        public readonly int id, fault;
        public Resource(int number, int when) {
            (id, fault) = (number, when);
            Say("open", id);
            FailIf(fault == kFaultInStep, id);
        }
        public void Dispose() {
            Say("close", id);
            FailIf(fault == kFaultInDispose, id);
        }
    }

    static readonly int[] kArray = { 4, 7 };

    static List<int> List(int count) {
        Say("list", count);
        return new List<int>(kArray[..count]);
    }

    class Cursor(int id, int fault) : IDisposable {
        int position;
        public bool MoveNext() {
            Say("next", id);
            FailIf(fault == kFaultInStep && position == 1, id);
            return ++position <= 2;
        }
        public int Current {
            get {
                Say("current", id);
                return position;
            }
        }
        public void Dispose() {
            Say("dispose", id);
            FailIf(fault == kFaultInDispose, id);
        }
    }

    class Source(int id, int fault) {
        public Cursor GetEnumerator() {
            Say("get", id);
            return new Cursor(id, fault);
        }
    }

    static Source Collection(int id, int fault) => new Source(id, fault);

    static IEnumerable<int> Guarded(int id, int fault) {
        try {
            yield return 1;
            FailIf(fault == kFaultInStep, id);
            yield return 2;
        } finally {
            Say("guard", id);
            FailIf(fault == kFaultInDispose, id);
        }
    }

    static void Attempt(Action action) {
        try {
            action();
        } catch (Thrown thrown) {
            Say("throws", thrown.id);
        }
    }

    static bool TraceOnce(int seed, IEnumerable<int> sequence, bool dispose, int steps) {
        int taken = 0;
        using (IEnumerator<int> pass = sequence.GetEnumerator()) {
            Attempt(() => {
                for (; taken < steps && pass.MoveNext(); ++taken) Say("", pass.Current);
            });
            Say("stop", taken);
            if (dispose) {
                Attempt(pass.Dispose);
                Say("last", pass.Current);
                pass.Dispose();
                Say("more", pass.MoveNext() ? 1 : 0);
            }
        }
        Output.WriteLine($"{seed} {(dispose ? "dispose" : "destroy")} {steps}:{Events}");
        Events.Clear();
        return taken == steps;
    }

    // Each pass gets a new sequence: Roslyn hands a disposed one out again, with its last Current still in it.
    static void Trace(int seed, bool throws, Func<int, IEnumerable<int>> program) {
        for (int steps = 0; TraceOnce(seed, program(seed % 6), true, steps); ++steps) {
            if (!throws) TraceOnce(seed, program(seed % 6), false, steps);
        }
    }
}
