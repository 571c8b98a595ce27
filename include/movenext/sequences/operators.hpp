// Lazy operators in the manner of LINQ, written with the macros. docs/enumerators.md is their manual.
// No other header includes this one, since a program may well have a Range or a Take of its own.
#ifndef MOVENEXT_SEQUENCES_OPERATORS_HPP
#define MOVENEXT_SEQUENCES_OPERATORS_HPP

#include <movenext/regions/using.hpp>
#include <movenext/sequences/nesting.hpp>
#include <movenext/sequences/operand.hpp>

#if !MOVENEXT_FREESTANDING
#include <vector>
#endif

// g++ before 9 applies a macro's own pragmas only from the last line of its arguments.
#if MOVENEXT_DETAIL_GCC_BEFORE(9)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
#endif

namespace movenext {

// `count` numbers from `start`. A negative count, or a last number beyond int, is refused with BadRange.
inline Enumerable<int> Range(int start, int count) {
    constexpr int kLargest = static_cast<int>(~0U >> 1U);
    if (count < 0 || (start > 0 && count - 1 > kLargest - start)) detail::Refuse(Cause::BadRange);
    int i = 0;
    MOVENEXT_BEGIN_WITH(Bulk, int, start, count, i)
    for (i = 0; i < count; ++i) MOVENEXT_YIELD(start + i);
    MOVENEXT_END
}

// The elements that pass, each tested when it is asked for.
template <class Source, class Predicate, class In = detail::Operand<Source>>
detail::Sequence<typename In::Element, In, Predicate> Where(Source&& source, Predicate predicate) {
    const int depth = detail::DepthAbove(detail::DepthOf(source));
    In in(static_cast<Source&&>(source));
    MOVENEXT_BEGIN_WITH(detail::CountsDepth, typename In::Element, in, depth, predicate,
                        MOVENEXT_SLOT(typename In::Walk, walk))
    MOVENEXT_FOREACH_IN(walk, element, in.Open()) {
        if (predicate(element)) MOVENEXT_YIELD(In::Pass(element));
    }
    MOVENEXT_END
}

// What the selector returns for each element, by value.
template <class Source, class Selector, class In = detail::Operand<Source>, class T = detail::ResultOf<Selector, In>>
detail::Sequence<T, In, Selector> Select(Source&& source, Selector selector) {
    const int depth = detail::DepthAbove(detail::DepthOf(source));
    In in(static_cast<Source&&>(source));
    MOVENEXT_BEGIN_WITH(detail::CountsDepth, T, in, depth, selector, MOVENEXT_SLOT(typename In::Walk, walk))
    MOVENEXT_FOREACH_IN(walk, element, in.Open()) MOVENEXT_YIELD(selector(element));
    MOVENEXT_END
}

// The first `count` elements. The source is stepped no further.
template <class Source, class Count, class In = detail::Operand<Source>>
detail::Sequence<typename In::Element, In> Take(Source&& source, Count count) {
    const int depth = detail::DepthAbove(detail::DepthOf(source));
    In in(static_cast<Source&&>(source));
    MOVENEXT_BEGIN_WITH(detail::CountsDepth, typename In::Element, in, depth, count,
                        MOVENEXT_SLOT(typename In::Walk, walk))
    if (count <= 0) MOVENEXT_BREAK;
    MOVENEXT_FOREACH_IN(walk, element, in.Open()) {
        MOVENEXT_YIELD(In::Pass(element));
        if (--count <= 0) break;
    }
    MOVENEXT_END
}

// All but the first `count` elements.
template <class Source, class Count, class In = detail::Operand<Source>>
detail::Sequence<typename In::Element, In> Skip(Source&& source, Count count) {
    const int depth = detail::DepthAbove(detail::DepthOf(source));
    In in(static_cast<Source&&>(source));
    MOVENEXT_BEGIN_WITH(detail::CountsDepth, typename In::Element, in, depth, count,
                        MOVENEXT_SLOT(typename In::Walk, walk))
    MOVENEXT_FOREACH_IN(walk, element, in.Open()) {
        if (count > 0) {
            --count;
        } else {
            MOVENEXT_YIELD(In::Pass(element));
        }
    }
    MOVENEXT_END
}

namespace detail {

// A source as a part of a Rope.
template <class T, class Sequence, class Source, class In = Operand<Source>>
Sequence LeafOf(Source&& source) {
    In in(static_cast<Source&&>(source));
    MOVENEXT_BEGIN(T, in, MOVENEXT_SLOT(typename In::Walk, walk))
    MOVENEXT_FOREACH_IN(walk, element, in.Open()) MOVENEXT_YIELD(In::Pass(element));
    MOVENEXT_END
}

// Joins two sources of which one is already deep. A source that is a Rope is shared, and so adds no depth.
template <class T, class Sequence, class First, class Second>
Sequence ConcatAsRope(First&& first, Second&& second, true_type /*may_be_deep*/) {
    const Rope<Sequence>* const left = detail::RopeIn(first, static_cast<Sequence*>(nullptr));
    const Rope<Sequence>* const right = detail::RopeIn(second, static_cast<Sequence*>(nullptr));
    const int depth =
        DepthAbove(DepthOf(first) + (left != nullptr ? -1 : 1), DepthOf(second) + (right != nullptr ? -1 : 1));
    const Rope<Sequence> rope(
        left != nullptr ? *left : Rope<Sequence>(detail::LeafOf<T, Sequence>(static_cast<First&&>(first))),
        right != nullptr ? *right : Rope<Sequence>(detail::LeafOf<T, Sequence>(static_cast<Second&&>(second))));
    // An enumerator is taken over, even when only its tree is needed.
    if (left != nullptr) (void)Operand<First>(static_cast<First&&>(first));
    if (right != nullptr) (void)Operand<Second>(static_cast<Second&&>(second));
    return detail::WalkRope<T>(rope, depth);
}
template <class T, class Sequence, class First, class Second>
Sequence ConcatAsRope(First&& /*first*/, Second&& /*second*/, false_type /*may_be_deep*/) {
    return {};
}

}  // namespace detail

// All of `first`, and then all of `second`.
template <class First, class Second, class A = detail::Operand<First>, class B = detail::Operand<Second>,
          class T = detail::CommonElement<A, B>>
detail::Sequence<T, A, B> Concat(First&& first, Second&& second) {
    constexpr int kMaxDepthWithoutRope = 8;
    if (detail::DepthOf(first) >= kMaxDepthWithoutRope || detail::DepthOf(second) >= kMaxDepthWithoutRope) {
        using MayBeDeep = detail::BoolConstant<detail::IsErased<detail::Bare<First>>::value ||
                                               detail::IsErased<detail::Bare<Second>>::value>;
        return detail::ConcatAsRope<T, detail::Sequence<T, A, B>>(static_cast<First&&>(first),
                                                                  static_cast<Second&&>(second), MayBeDeep());
    }
    const int depth = detail::DepthAbove(detail::DepthOf(first), detail::DepthOf(second));
    A a(static_cast<First&&>(first));
    B b(static_cast<Second&&>(second));
    MOVENEXT_BEGIN_WITH(detail::CountsDepth, T, a, b, depth, MOVENEXT_SLOT(typename A::Walk, walk_a),
                        MOVENEXT_SLOT(typename B::Walk, walk_b))
    MOVENEXT_FOREACH_IN(walk_a, element, a.Open()) MOVENEXT_YIELD(A::Pass(element));
    MOVENEXT_FOREACH_IN(walk_b, element, b.Open()) MOVENEXT_YIELD(B::Pass(element));
    MOVENEXT_END
}

// Ends with the shorter sequence. As in C#, `first` is asked first.
template <class First, class Second, class Selector, class A = detail::Operand<First>,
          class B = detail::Operand<Second>, class T = detail::ResultOf<Selector, A, B>>
detail::Sequence<T, A, B, Selector> Zip(First&& first, Second&& second, Selector selector) {
    const int depth = detail::DepthAbove(detail::DepthOf(first), detail::DepthOf(second));
    A a(static_cast<First&&>(first));
    B b(static_cast<Second&&>(second));
    MOVENEXT_BEGIN_WITH(detail::CountsDepth, T, a, b, depth, selector, MOVENEXT_SLOT(typename A::Walk, walk_a),
                        MOVENEXT_SLOT(typename B::Walk, walk_b))
    MOVENEXT_USING_IN(walk_a, left, a.Open(), false) {
        MOVENEXT_USING_IN(walk_b, right, b.Open(), false) {
            while (left.MoveNext() && right.MoveNext()) MOVENEXT_YIELD(selector(left.Current(), right.Current()));
        } MOVENEXT_END_USING
    } MOVENEXT_END_USING
    MOVENEXT_END
}

#if !MOVENEXT_FREESTANDING

namespace detail {

template <class A, class B>
struct Pairer {
    std::pair<Bare<typename A::Element>, Bare<typename B::Element>> operator()(typename A::Seen a,
                                                                               typename B::Seen b) const {
        return {A::Pass(a), B::Pass(b)};
    }
};

}  // namespace detail

// Yields a std::pair of values.
template <class First, class Second, class Pairer = detail::Pairer<detail::Operand<First>, detail::Operand<Second>>>
auto Zip(First&& first, Second&& second)
    -> decltype(movenext::Zip(static_cast<First&&>(first), static_cast<Second&&>(second), Pairer())) {
    return movenext::Zip(static_cast<First&&>(first), static_cast<Second&&>(second), Pairer());
}

namespace detail {

template <class Derived, class T>
Derived& AsFiller(FillsBuffers<Derived, T>& source) {
    return static_cast<Derived&>(source);
}
template <class Source>
auto FillerOf(EnumeratorWalk<Source>& walk) -> decltype(detail::AsFiller(walk.kept.Get())) {
    return walk.kept.Get();
}

// In bulk, for elements whose construction and assignment have no side effects. vector<bool> has no data().
template <class Elements, class Walk, class T,
          Require<Elements::Choice::kMoves && std::is_move_assignable<T>::value &&
                  std::is_trivially_copyable<T>::value && std::is_trivially_default_constructible<T>::value> = 0>
auto Gather(Walk& walk, std::vector<T>& all, Rank<1> /*rank*/)
    -> decltype(detail::FillerOf(walk).Fill(all.data(), all.size()), void()) {
    size_t count = 0;
    for (size_t more = 1; more != 0; count += more) {
        if (count == all.size()) all.resize(count == 0 ? 8 : 2 * count);
        more = detail::FillerOf(walk).Fill(all.data() + count, all.size() - count);
    }
    all.resize(count);
}

template <class Elements, class Walk, class T>
void Gather(Walk& walk, std::vector<T>& all, Rank<0> /*rank*/) {
    while (walk.MoveNext()) all.push_back(Elements::Pass(walk.Current()));
}

}  // namespace detail

// The one eager operator. It also takes a named enumerator, and leaves it disposed.
template <class Source, class Elements = detail::ElementsOf<Source>>
std::vector<detail::Bare<typename Elements::Element>> ToVector(Source&& source) {
    using Vector = std::vector<detail::Bare<typename Elements::Element>>;
    // A body that never yields, for the sake of CO_USING, which disposes the source on every route.
    const auto append = [](Source&& from, Vector& to) {
        MOVENEXT_BEGIN(bool, MOVENEXT_REF(from), MOVENEXT_REF(to), MOVENEXT_SLOT(Foreach<Source>, walk))
        MOVENEXT_USING_IN(walk, pass, static_cast<Source&&>(from), false) {
            detail::Gather<Elements>(pass, to, detail::Rank<1>());
        } MOVENEXT_END_USING
        MOVENEXT_END
    };
    Vector all;
    append(static_cast<Source&&>(source), all).MoveNext();
    return all;
}

#endif

}  // namespace movenext

#if MOVENEXT_DETAIL_GCC_BEFORE(9)
#pragma GCC diagnostic pop
#endif

#endif
