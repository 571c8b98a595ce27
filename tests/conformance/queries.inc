// Recorded on .NET 10 by `./dev conformance queries`.
AS_IN_DOTNET(Source("a", 0).ToVector(),
             "~a =");
AS_IN_DOTNET(Source("a", 0).First(),
             "~a NoElements");
AS_IN_DOTNET(Source("a", 0).First(IsOdd),
             "~a NoElements");
AS_IN_DOTNET(Source("a", 0).FirstOrDefault(),
             "~a =0");
AS_IN_DOTNET(Source("a", 0).Last(),
             "~a NoElements");
AS_IN_DOTNET(Source("a", 0).Last(IsOdd),
             "~a NoElements");
AS_IN_DOTNET(Source("a", 0).LastOrDefault(IsSmall),
             "~a =0");
AS_IN_DOTNET(Source("a", 0).Any(),
             "~a =0");
AS_IN_DOTNET(Source("a", 0).Any(IsOdd),
             "~a =0");
AS_IN_DOTNET(Source("a", 0).All(IsSmall),
             "~a =1");
AS_IN_DOTNET(Source("a", 0).Count(),
             "~a =0");
AS_IN_DOTNET(Source("a", 0).Count(IsOdd),
             "~a =0");
AS_IN_DOTNET(Source("a", 0).Sum(),
             "~a =0");
AS_IN_DOTNET(Source("a", 0).Sum(Half),
             "~a =0");
AS_IN_DOTNET(Source("a", 0).Min(),
             "~a NoElements");
AS_IN_DOTNET(Source("a", 0).Max(Half),
             "~a NoElements");
AS_IN_DOTNET(Source("a", 0).Aggregate(Mix),
             "~a NoElements");
AS_IN_DOTNET(Source("a", 0).Aggregate(1, Mix),
             "~a =1");
AS_IN_DOTNET(Source("a", 0).Contains(4),
             "~a =0");
AS_IN_DOTNET(Loop(Source("a", 4).Where(IsOdd), 9),
             "a0 odd1 got1 a1 odd6 a2 odd4 a3 odd2 ~a =done");
AS_IN_DOTNET(Loop(Source("a", 3).Select(Half), 9),
             "a0 half1 got0 a1 half6 got3 a2 half4 got2 ~a =done");
AS_IN_DOTNET(Loop(Source("a", 6).Select(FailAt4), 9),
             "a0 got1 a1 got6 a2 ~a failed");
AS_IN_DOTNET(Loop(Source("a", 3).SelectMany(Inner), 9),
             "a0 i0 got1 ~i a1 ~i a2 i0 got1 ~i ~a =done");
AS_IN_DOTNET(Loop(Source("a", 3).Take(2), 9),
             "a0 got1 a1 got6 ~a =done");
AS_IN_DOTNET(Loop(Source("a", 7).Skip(2), 9),
             "a0 a1 a2 got4 a3 got2 a4 got0 a5 got5 a6 got3 ~a =done");
AS_IN_DOTNET(Loop(Source("a", 3).TakeWhile(IsSmall), 9),
             "a0 small1 got1 a1 small6 ~a =done");
AS_IN_DOTNET(Loop(Source("a", 6).SkipWhile(IsSmall), 9),
             "a0 small1 a1 small6 got6 a2 got4 a3 got2 a4 got0 a5 got5 ~a =done");
AS_IN_DOTNET(Loop(Source("a", 7).Select(Mod3).Distinct(), 9),
             "a0 got1 a1 got0 a2 a3 got2 a4 a5 a6 ~a =done");
AS_IN_DOTNET(Loop(Source("a", 7).OrderBy(Half), 9),
             "a0 a1 a2 a3 a4 a5 a6 ~a half1 half6 half4 half2 half0 half5 half3 got1 got0 got2 got3 got4 got5 got6 =done");
AS_IN_DOTNET(Loop(Source("a", 4).OrderByDescending(Mod3), 9),
             "a0 a1 a2 a3 ~a got2 got1 got4 got6 =done");
AS_IN_DOTNET(Loop(Source("a", 6).OrderBy(Mod3).ThenByDescending(Same), 9),
             "a0 a1 a2 a3 a4 a5 ~a got6 got0 got4 got1 got5 got2 =done");
AS_IN_DOTNET(Loop(Source("a", 5).GroupBy(Half).Select(Digits), 9),
             "a0 half1 a1 half6 a2 half4 a3 half2 a4 half0 ~a got7 got6 got4 got2 =done");
AS_IN_DOTNET(Loop(Source("a", 6).Chunk(2).Select(Digits), 9),
             "a0 a1 got13 a2 a3 got30 a4 a5 got5 ~a =done");
AS_IN_DOTNET(Loop(Source("a", 5).Concat(Source("b", 3)), 9),
             "a0 got1 a1 got6 a2 got4 a3 got2 a4 got0 ~a b0 got1 b1 got6 b2 got4 ~b =done");
AS_IN_DOTNET(Loop(Source("a", 6).Zip(Source("c", 0), Mix), 9),
             "a0 ~c ~a =done");
AS_IN_DOTNET(Source("a", 6).Where(IsOdd).SkipWhile(IsSmall).Aggregate(Mix),
             "a0 odd1 small1 a1 odd6 a2 odd4 a3 odd2 a4 odd0 a5 odd5 small5 ~a =5");
AS_IN_DOTNET(Source("a", 7).Select(Half).Select(FailAt4).Aggregate(1, Mix),
             "a0 half1 mix a1 half6 mix a2 half4 mix a3 half2 mix a4 half0 mix a5 half5 mix a6 half3 mix ~a =12");
AS_IN_DOTNET(Source("a", 3).Select(FailAt4).OrderBy(Mod3).ThenByDescending(Same).Contains(4),
             "a0 a1 a2 ~a failed");
AS_IN_DOTNET(Loop(Source("a", 4).GroupBy(Half).Select(Digits).SelectMany(Inner), 1),
             "a0 half1 a1 half6 a2 half4 a3 half2 ~a i0 got1 ~i =done");
AS_IN_DOTNET(Loop(Source("a", 7).Take(4).SkipWhile(IsSmall), 2),
             "a0 small1 a1 small6 got6 a2 got4 ~a =done");
AS_IN_DOTNET(Loop(Source("a", 6).Select(Mod3).Distinct().Skip(4), 9),
             "a0 a1 a2 a3 a4 a5 ~a =done");
AS_IN_DOTNET(Source("a", 3).TakeWhile(IsSmall).TakeWhile(IsSmall).ToVector(),
             "a0 small1 small1 a1 small6 ~a =1");
AS_IN_DOTNET(Source("a", 6).SkipWhile(IsSmall).TakeWhile(IsSmall).First(),
             "a0 small1 a1 small6 small6 ~a NoElements");
AS_IN_DOTNET(Source("a", 7).Select(Mod3).Distinct().OrderByDescending(Mod3).First(IsOdd),
             "a0 a1 a2 a3 a4 a5 a6 ~a odd2 odd1 =1");
AS_IN_DOTNET(Source("a", 7).Skip(0).OrderBy(Half).FirstOrDefault(),
             "a0 a1 a2 a3 a4 a5 a6 ~a half1 half6 half4 half2 half0 half5 half3 =1");
AS_IN_DOTNET(Source("a", 3).OrderByDescending(Mod3).Where(IsOdd).Last(),
             "a0 a1 a2 ~a odd1 odd4 odd6 =1");
AS_IN_DOTNET(Source("a", 5).OrderBy(Mod3).ThenByDescending(Same).Skip(1).Last(IsOdd),
             "a0 a1 a2 a3 a4 ~a odd0 odd4 odd1 odd2 =1");
AS_IN_DOTNET(Source("a", 5).GroupBy(Half).Select(Digits).Skip(3).LastOrDefault(IsSmall),
             "a0 half1 a1 half6 a2 half4 a3 half2 a4 half0 ~a small2 =2");
AS_IN_DOTNET(Source("a", 5).SelectMany(Inner).Chunk(2).Select(Digits).Any(),
             "a0 i0 ~i a1 ~i a2 i0 ~i ~a =1");
AS_IN_DOTNET(Source("a", 5).Select(Mod3).Distinct().Concat(Source("b", 4)).Any(IsOdd),
             "a0 odd1 ~a =1");
AS_IN_DOTNET(Source("a", 3).Where(IsOdd).Zip(Source("c", 0), Mix).All(IsSmall),
             "a0 odd1 ~c ~a =1");
AS_IN_DOTNET(Source("a", 7).Where(IsOdd).Concat(Source("b", 3)).OrderBy(Mod3).ThenByDescending(Same).Count(),
             "a0 odd1 a1 odd6 a2 odd4 a3 odd2 a4 odd0 a5 odd5 a6 odd3 ~a b0 b1 b2 ~b =6");
AS_IN_DOTNET(Source("a", 6).Select(Half).Where(IsOdd).TakeWhile(IsSmall).Count(IsOdd),
             "a0 half1 odd0 a1 half6 odd3 small3 odd3 a2 half4 odd2 a3 half2 odd1 small1 odd1 a4 half0 odd0 a5 half5 odd2 ~a =2");
AS_IN_DOTNET(Source("a", 5).Select(Half).OrderBy(Half).Select(FailAt4).Sum(),
             "a0 half1 a1 half6 a2 half4 a3 half2 a4 half0 ~a half0 half3 half2 half1 half0 =6");
AS_IN_DOTNET(Source("a", 7).Where(IsOdd).Select(Mod3).Distinct().SelectMany(Inner).Sum(Half),
             "a0 odd1 i0 half1 ~i a1 odd6 a2 odd4 a3 odd2 a4 odd0 a5 odd5 i0 half1 i1 half6 ~i a6 odd3 ~i ~a =3");
AS_IN_DOTNET(Source("a", 4).SelectMany(Inner).Take(4).GroupBy(Half).Select(Digits).Min(),
             "a0 i0 half1 ~i a1 ~i a2 i0 half1 ~i a3 i0 half1 i1 half6 ~i ~a =6");
AS_IN_DOTNET(Source("a", 7).Skip(0).OrderByDescending(Mod3).SelectMany(Inner).Max(Half),
             "a0 a1 a2 a3 a4 a5 a6 ~a i0 half1 i1 half6 ~i i0 half1 i1 half6 ~i i0 half1 ~i i0 half1 ~i ~i ~i ~i =3");
AS_IN_DOTNET(Source("a", 5).OrderBy(Half).Where(IsOdd).TakeWhile(IsSmall).Aggregate(Mix),
             "a0 a1 a2 a3 a4 ~a half1 half6 half4 half2 half0 odd1 small1 odd0 odd2 odd4 odd6 =1");
AS_IN_DOTNET(Source("a", 7).OrderByDescending(Mod3).Select(Mod3).Distinct().SkipWhile(IsSmall).Aggregate(1, Mix),
             "a0 a1 a2 a3 a4 a5 a6 ~a small2 small1 small0 =1");
AS_IN_DOTNET(Source("a", 4).Select(FailAt4).OrderBy(Mod3).ThenByDescending(Same).Select(Mod3).Distinct().Contains(4),
             "a0 a1 a2 ~a failed");
AS_IN_DOTNET(Loop(Source("a", 5).OrderBy(Half).OrderByDescending(Mod3).OrderBy(Half), 1),
             "a0 a1 a2 a3 a4 ~a half1 half6 half4 half2 half0 half2 half1 half4 half0 half6 got1 =done");
AS_IN_DOTNET(Loop(Source("a", 5).Zip(Source("c", 3), Mix).OrderByDescending(Mod3).Select(FailAt4), 2),
             "a0 c0 mix a1 c1 mix a2 c2 mix a3 ~c ~a failed");
AS_IN_DOTNET(Loop(Source("a", 3).Skip(4).Take(1).OrderBy(Mod3).ThenByDescending(Same), 9),
             "a0 a1 a2 ~a =done");
AS_IN_DOTNET(Source("a", 6).Skip(0).GroupBy(Half).Select(Digits).Select(Mod3).Distinct().ToVector(),
             "a0 half1 a1 half6 a2 half4 a3 half2 a4 half0 a5 half5 ~a =1,0,2");
AS_IN_DOTNET(Source("a", 3).Select(Half).Chunk(2).Select(Digits).Where(IsOdd).First(),
             "a0 half1 a1 half6 odd3 ~a =3");
AS_IN_DOTNET(Source("a", 4).SelectMany(Inner).SkipWhile(IsSmall).Concat(Source("b", 4)).First(IsOdd),
             "a0 i0 small1 ~i a1 ~i a2 i0 small1 ~i a3 i0 small1 i1 small6 odd6 ~i ~a b0 odd1 ~b =1");
AS_IN_DOTNET(Source("a", 3).Zip(Source("c", 2), Mix).OrderBy(Mod3).ThenByDescending(Same).Select(Mod3).Distinct().FirstOrDefault(),
             "a0 c0 mix a1 c1 mix a2 ~c ~a =0");
AS_IN_DOTNET(Source("a", 5).Where(IsOdd).Last(),
             "a0 odd1 a1 odd6 a2 odd4 a3 odd2 a4 odd0 ~a =1");
AS_IN_DOTNET(Source("a", 6).Select(Half).Last(IsOdd),
             "a0 half1 odd0 a1 half6 odd3 a2 half4 odd2 a3 half2 odd1 a4 half0 odd0 a5 half5 odd2 ~a =1");
AS_IN_DOTNET(Source("a", 3).Select(FailAt4).LastOrDefault(IsSmall),
             "a0 small1 a1 small6 a2 ~a failed");
AS_IN_DOTNET(Source("a", 3).SelectMany(Inner).Any(),
             "a0 i0 ~i ~a =1");
AS_IN_DOTNET(Source("a", 7).Take(2).Any(IsOdd),
             "a0 odd1 ~a =1");
AS_IN_DOTNET(Source("a", 4).Skip(1).All(IsSmall),
             "a0 a1 small6 ~a =0");
AS_IN_DOTNET(Source("a", 4).TakeWhile(IsSmall).Count(),
             "a0 small1 a1 small6 ~a =1");
AS_IN_DOTNET(Source("a", 5).SkipWhile(IsSmall).Count(IsOdd),
             "a0 small1 a1 small6 odd6 a2 odd4 a3 odd2 a4 odd0 ~a =0");
AS_IN_DOTNET(Source("a", 7).Select(Mod3).Distinct().Sum(),
             "a0 a1 a2 a3 a4 a5 a6 ~a =3");
AS_IN_DOTNET(Source("a", 5).OrderBy(Half).Sum(Half),
             "a0 a1 a2 a3 a4 ~a half1 half6 half4 half2 half0 half1 half0 half2 half4 half6 =6");
AS_IN_DOTNET(Source("a", 5).OrderByDescending(Mod3).Min(),
             "a0 a1 a2 a3 a4 ~a =0");
AS_IN_DOTNET(Source("a", 5).OrderBy(Mod3).ThenByDescending(Same).Max(Half),
             "a0 a1 a2 a3 a4 ~a half6 half0 half4 half1 half2 =3");
AS_IN_DOTNET(Source("a", 7).GroupBy(Half).Select(Digits).Aggregate(Mix),
             "a0 half1 a1 half6 a2 half4 a3 half2 a4 half0 a5 half5 a6 half3 ~a mix mix mix =59");
AS_IN_DOTNET(Source("a", 4).Chunk(2).Select(Digits).Aggregate(1, Mix),
             "a0 a1 mix a2 a3 mix ~a =78");
AS_IN_DOTNET(Source("a", 3).Concat(Source("b", 4)).Contains(4),
             "a0 a1 a2 ~a =1");
AS_IN_DOTNET(Loop(Source("a", 3).Zip(Source("c", 0), Mix), 1),
             "a0 ~c ~a =done");
