// The C# side of queries.py. query_test.cpp has the same sources and functions.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;

static partial class Queries {
    static readonly List<string> said = new();
    static void Say(string word) => said.Add(word);

    static IEnumerable<int> Source(string name, int count) {
        try {
            for (int i = 0; i < count; ++i) {
                Say(name + i);
                yield return (i * 5 + 1) % 7;
            }
        } finally {
            Say("~" + name);
        }
    }

    static bool IsOdd(int n) { Say("odd" + n); return n % 2 != 0; }
    static bool IsSmall(int n) { Say("small" + n); return n < 5; }
    static int Half(int n) { Say("half" + n); return n / 2; }
    static int Mod3(int n) => n % 3;
    static int Same(int n) => n;
    static int Mix(int a, int b) { Say("mix"); return (a * 3 + b) % 100; }
    static int FailAt4(int n) => n == 4 ? throw new FormatException() : n;
    static IEnumerable<int> Inner(int n) => Source("i", n % 3);
    static int Digits(IEnumerable<int> all) => all.Aggregate(0, (sum, n) => (sum * 7 + n) % 1000);

    // .NET takes short cuts through some pairs of its own operators. This hides each from the next.
    sealed class Hidden<T>(IEnumerable<T> inner) : IEnumerable<T> {
        public IEnumerator<T> GetEnumerator() => inner.GetEnumerator();
        IEnumerator IEnumerable.GetEnumerator() => inner.GetEnumerator();
    }
    static IEnumerable<T> Hide<T>(this IEnumerable<T> inner) => new Hidden<T>(inner);

    static string Loop(IEnumerable<int> query, int most) {
        foreach (int n in query) {
            Say("got" + n);
            if (--most == 0) break;
        }
        return "done";
    }

    static void Run(Func<object> chain) {
        try {
            object result = chain();
            Say("=" + (result is List<int> list ? string.Join(",", list) : result is bool flag ? flag ? 1 : 0 : result));
        } catch (InvalidOperationException) {
            Say("NoElements");
        } catch (FormatException) {
            Say("failed");
        }
        Console.WriteLine(string.Join(" ", said));
        said.Clear();
    }
}
