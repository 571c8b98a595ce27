// The work of bench/work/, as C# iterators. Each kind has a reader of its own, so that the JIT's profile
// shows one type at each call and it can devirtualise.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

static class Work
{
    // Given the seed, each returns the run: from a count to a checksum.
    public static readonly Dictionary<string, Func<uint, Func<uint, uint>>> ByName = new()
    {
        ["value-one-yield"] = seed => count => SumOne(count, seed),
        ["value-three-yields"] = seed => count => SumThree(count, seed),
        ["erased-one-yield"] = seed => count => SumHiddenOne(count, seed),
        ["erased-three-yields"] = seed => count => SumHiddenThree(count, seed),
        ["create"] = seed => count => CreateMany(count, seed),
        ["pipeline"] = seed => count => SumPipeline(count, seed),
        ["tree"] = seed =>
        {
            Node root = Tree(seed);
            return count => WalkMany(root, count);
        },
    };

    static uint Element(uint i, uint seed) => (i ^ seed) >> 1;

    static IEnumerable<uint> One(uint count, uint seed)
    {
        for (uint i = 0; i < count; ++i) yield return Element(i, seed);
    }

    static IEnumerable<uint> Three(uint count, uint seed)
    {
        for (uint i = 0; i < count; ++i)
        {
            yield return Element(i, seed);
            if ((i & 3) == 0) yield return seed;
            yield return i;
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static IEnumerable<uint> HiddenOne(uint count, uint seed) => One(count, seed);

    [MethodImpl(MethodImplOptions.NoInlining)]
    static IEnumerable<uint> HiddenThree(uint count, uint seed) => Three(count, seed);

    static uint SumOne(uint count, uint seed)
    {
        uint sum = 0;
        foreach (uint element in One(count, seed)) sum += element;
        return sum;
    }

    static uint SumThree(uint count, uint seed)
    {
        uint sum = 0;
        foreach (uint element in Three(count, seed)) sum += element;
        return sum;
    }

    static uint SumHiddenOne(uint count, uint seed)
    {
        uint sum = 0;
        foreach (uint element in HiddenOne(count, seed)) sum += element;
        return sum;
    }

    static uint SumHiddenThree(uint count, uint seed)
    {
        uint sum = 0;
        foreach (uint element in HiddenThree(count, seed)) sum += element;
        return sum;
    }

    static uint CreateMany(uint count, uint seed)
    {
        uint sum = 0;
        for (uint i = 0; i < count; ++i)
        {
            int taken = 0;
            foreach (uint element in HiddenOne(10, seed + i))
            {
                sum += element;
                if (++taken == 3) break;
            }
        }
        return sum;
    }

    static IEnumerable<uint> FirstFilter(IEnumerable<uint> source)
    {
        foreach (uint value in source) if ((value & 3) != 0) yield return value;
    }

    static IEnumerable<uint> Map(IEnumerable<uint> source)
    {
        foreach (uint value in source) yield return value * 3 + 1;
    }

    static IEnumerable<uint> SecondFilter(IEnumerable<uint> source)
    {
        foreach (uint value in source) if ((value & 7) != 0) yield return value;
    }

    static IEnumerable<uint> Totals(IEnumerable<uint> source)
    {
        uint total = 0;
        foreach (uint value in source) yield return total += value;
    }

    static uint SumPipeline(uint count, uint seed)
    {
        uint sum = 0;
        foreach (uint total in Totals(SecondFilter(Map(FirstFilter(One(count, seed)))))) sum += total;
        return sum;
    }

    sealed class Node
    {
        public Node Left, Right;
        public uint Value;
    }

    static Node Tree(uint seed)
    {
        var nodes = new Node[4095];
        for (int i = 0; i < nodes.Length; ++i)
        {
            seed = seed * 1664525 + 1013904223;
            nodes[i] = new Node { Value = seed >> 8 };
            if (i % 2 == 1) nodes[i / 2].Left = nodes[i];
            else if (i > 0) nodes[i / 2 - 1].Right = nodes[i];
        }
        return nodes[0];
    }

    // C# has no delegation, so an element passes through every level above it.
    static IEnumerable<uint> Walk(Node node)
    {
        if (node.Left != null) foreach (uint value in Walk(node.Left)) yield return value;
        yield return node.Value;
        if (node.Right != null) foreach (uint value in Walk(node.Right)) yield return value;
    }

    static uint WalkMany(Node root, uint count)
    {
        uint checksum = 0;
        for (uint i = 0; i < count; ++i)
        {
            foreach (uint value in Walk(root)) checksum = checksum * 5 + value;
        }
        return checksum;
    }
}
