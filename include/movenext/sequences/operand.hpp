// How a lazy operator keeps its source, and what it yields for the source's elements.
#ifndef MOVENEXT_SEQUENCES_OPERAND_HPP
#define MOVENEXT_SEQUENCES_OPERAND_HPP

#include <movenext/regions/foreach.hpp>
#include <movenext/sequences/enumerable.hpp>

namespace movenext {
namespace detail {

template <class T, bool Moves>
struct Yields {
    using Element = T;
    static constexpr bool kMoves = Moves && !is_reference<T>::value;
};

template <class Value>
using YieldsCopiesOf = Yields<Value, !is_copy_constructible<Value>::value>;

// The library's sequences keep their yield type. A value belongs to the pass, so it is moved along.
template <class Source, class T, class Cursor>
Yields<T, true> YieldsOfIterator(Iterator<T, Cursor>* /*position*/, Rank<2> /*rank*/);
// A borrowed container gives references to its elements, so that a change reaches them.
template <class Source, class Position, class Seen = decltype(*declval<Position&>()),
          Require<is_reference<Source>::value && is_lvalue_reference<Seen>::value> = 0>
Yields<Seen, false> YieldsOfIterator(Position* /*position*/, Rank<1> /*rank*/);
// Not the type of `*position`, which may be a proxy.
template <class Source, class Position>
YieldsCopiesOf<typename Bare<Source>::value_type> YieldsOfIterator(Position* /*position*/, Rank<0> /*rank*/);

template <class Source>
auto YieldsOf(Rank<1> /*rank*/)
    -> decltype(detail::YieldsOfIterator<Source>(declval<IteratorOf<Source>*>(), Rank<2>()));
template <class Source>
YieldsCopiesOf<Bare<decltype(declval<Foreach<Source>&>().Current())>> YieldsOf(Rank<0> /*rank*/);

template <class Source>
struct ElementsOf {
    using Seen = decltype(declval<Foreach<Source>&>().Current());
    using Choice = decltype(YieldsOf<Source>(Rank<1>()));
    using Element = typename Choice::Element;
    using Passed = If<Choice::kMoves, Unreferenced<Seen>&&, Seen>;

    MOVENEXT_DETAIL_INLINE static Passed Pass(Seen element) { return static_cast<Passed>(element); }
};

template <class Source, class = ElementOf<Source>, Require<!is_array<Bare<Source>>::value> = 0>
true_type IsEnumerator(Rank<1> /*rank*/);
template <class Source>
false_type IsEnumerator(Rank<0> /*rank*/);

// A named container is borrowed and a temporary is kept. An Enumerable is always kept, named or not,
// so a query may be built in steps and returned.
template <class Source,
          class Stored = If<is_reference<Source>::value && !IsEnumerable<Bare<Source>>::value, Source, Bare<Source>>>
class Operand : public ElementsOf<Stored> {
    static constexpr bool kSinglePass = decltype(IsEnumerator<Stored>(Rank<1>()))::value;
    static_assert(!kSinglePass || !is_reference<Stored>::value,
                  "an operator takes an enumerator over: pass it with std::move");

public:
    using Walk = Foreach<Stored>;

    // A container of move-only elements claims that it can be copied.
    static constexpr bool kIsMultiPass =
        is_reference<Stored>::value || IsEnumerable<Stored>::value ||
        (!kSinglePass && is_copy_constructible<Stored>::value && !ElementsOf<Stored>::Choice::kMoves);

    explicit Operand(Source&& source) : kept_(static_cast<Source&&>(source), Rank<0>()) {}

    // Called once in a pass, which has its own copy of the operand.
    Stored&& Open() { return static_cast<Stored&&>(kept_.Get()); }

private:
    friend struct Ties<Operand>;
    OwnedOrBorrowed<Stored> kept_;
};

template <class Source, class Stored>
struct Ties<Operand<Source, Stored>> : Ties<OwnedOrBorrowed<Stored>> {
    static void Visit(Operand<Source, Stored>& operand, TieVisitor& visitor) {
        Ties<OwnedOrBorrowed<Stored>>::Visit(operand.kept_, visitor);
    }
};

template <class Argument>
struct IsMultiPass : is_copy_constructible<Argument> {};
template <class Source, class Stored>
struct IsMultiPass<Operand<Source, Stored>> : BoolConstant<Operand<Source, Stored>::kIsMultiPass> {};

// An operator's result can be walked again if all its arguments can.
template <class T, class... Arguments>
using Sequence = If<All<IsMultiPass<Arguments>::value...>::value, Enumerable<T>, Enumerator<T>>;

// A value, since a reference that a selector returns may be to its argument.
template <class Selector, class... Operands>
using ResultOf = typename decay<decltype(declval<Selector&>()(declval<typename Operands::Seen>()...))>::type;

template <class A, class B,
          class Common = decltype(true ? declval<typename A::Element>() : declval<typename B::Element>())>
using CommonElement = If<is_lvalue_reference<Common>::value, Common, Bare<Common>>;

}  // namespace detail
}  // namespace movenext

#endif
