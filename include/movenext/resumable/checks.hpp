// Compile-time checks of a Resumable's class and body.
#ifndef MOVENEXT_RESUMABLE_CHECKS_HPP
#define MOVENEXT_RESUMABLE_CHECKS_HPP

#include <movenext/support/meta.hpp>

namespace movenext {

template <class Clock>
class Timed;

namespace detail {

// An object has one state, so two bodies would resume at each other's yields.

// Instantiated for each base of a class with a body. If the base has a body too, OnlyBodyOf's friend clashes with this.
template <class Class>
struct HasNoBody {
    friend int A_class_and_its_base_cannot_both_have_a_CO_BEGIN_STEP_unless_Step_is_virtual(
        TypeList<Class*> /*owner*/) {
        return 0;
    }
};

// Only g++ can list the bases of a class. A virtual Step replaces its base's, and may have a body of its own.
#if defined(__GNUC__) && !defined(__clang__)
template <class Class>
struct BasesOf {
    using Type = TypeList<__bases(Class)...>;
};
template <class... Bases>
constexpr bool HaveNoBodies(TypeList<Bases...>* /*bases*/) {
    return All < sizeof(If<__is_polymorphic(Bases), char, HasNoBody<Bases>>) != 0 ... > ::value;
}

// True if each step must check that no other body is suspended in the object.
template <class Class>
struct NeedsBodyCheck
    : BoolConstant<HaveNoBodies(static_cast<typename BasesOf<Class>::Type*>(nullptr)) && __is_polymorphic(Class)> {};
#else
template <class Class>
struct NeedsBodyCheck : true_type {};
#endif

// A second body in one class defines the first function again.
template <class This, long Line>
struct OnlyBodyOf {
    friend void A_class_has_only_one_CO_BEGIN_STEP(TypeList<This> /*owner*/) {}
    friend void A_class_and_its_base_cannot_both_have_a_CO_BEGIN_STEP_unless_Step_is_virtual(TypeList<This> /*owner*/) {
    }
};

// An assignment stops the old routine when it reaches the base Resumable. An earlier base would have its new values by
// then, and a finally block would clean up the wrong thing.

// True if no base with data of the user's comes before `Target`. Only g++ can list the bases of a class.
#if defined(__GNUC__) && !defined(__clang__)
template <class Target, class Class>
struct ComesFirstIn;

template <class Target, class... Bases>
struct ComesFirstAmong : true_type {};
template <class Target, class Clock, class... Rest>
struct ComesFirstAmong<Target, Timed<Clock>, Rest...> : ComesFirstAmong<Target, Rest...> {};
template <class Target, class First, class... Rest>
struct ComesFirstAmong<Target, First, Rest...>
    : If<is_base_of<Target, First>::value, ComesFirstIn<Target, First>,
         If<is_empty<First>::value || (__is_polymorphic(First) && sizeof(First) == sizeof(void*)),
            ComesFirstAmong<Target, Rest...>, false_type>> {};

template <class Target, class Class>
struct DirectBases {
    using Order = ComesFirstAmong<Target, __direct_bases(Class)...>;
};
template <class Target, class Class>
struct ComesFirstIn : DirectBases<Target, Class>::Order {};
#else
template <class Target, class Class>
struct ComesFirstIn : true_type {};
#endif

// The macros that a Resumable cannot use, since they keep objects in a machine. Each instantiates a class below.

template <class Any>
struct NoCatchInStep {
    static_assert(Never<Any>::value, "a Resumable cannot use CO_CATCH: put a plain try around what may throw");
};

template <class Any>
struct NoSlotInStep {
    static_assert(Never<Any>::value,
                  "a Resumable cannot use CO_FOREACH or CO_USING: keep the index or the object in a member");
};

struct NoDelegationInStep {
    template <class Any>
    struct Refusal {
        static_assert(Never<Any>::value,
                      "a Resumable cannot use CO_YIELD_FROM: make the child a member, and CO_CALL it");
    };
    template <class Any = void, size_t = sizeof(Refusal<Any>)>
    static void Use();
};

// Mistakes that only the text of a macro's arguments shows. C++11 has no loops at compile time, so each function
// recurses, and gives up before a compiler's depth limit.

constexpr int kLongestCallText = 400;

constexpr bool EndsAt(const char* text, int at) { return at >= kLongestCallText || text[at] == '\0'; }
constexpr bool IsIdentifierChar(char letter) {
    return letter == '_' || (letter >= '0' && letter <= '9') || ((letter | 32) >= 'a' && (letter | 32) <= 'z');
}

// Whether the expression is only a name.
constexpr bool IsName(const char* text, int at = 0) {
    return EndsAt(text, at) || ((IsIdentifierChar(text[at]) || text[at] == ':') && IsName(text, at + 1));
}

// Whether the text holds `++`, `--` or an assignment.
constexpr bool HasSideEffect(const char* text, int at = 0) {
    return !EndsAt(text, at) &&
           (text[at + 1] == '=' && (text[at] == '=' || text[at] == '!' || text[at] == '<' || text[at] == '>')
                ? HasSideEffect(text, at + 2)
                : text[at] == '=' || ((text[at] == '+' || text[at] == '-') && text[at + 1] == text[at]) ||
                      HasSideEffect(text, at + 1));
}

template <bool SideEffect, bool Name>
struct ChildText {
    static_assert(!SideEffect,
                  "the expression for a child is evaluated in every step, so it cannot hold ++, -- or an assignment: "
                  "write that as a statement of its own");
    static constexpr bool kIsName = Name;
};

// Whether `text` begins with `child`, which ends at a comma, and then `.` or `->`.
constexpr bool NamesMemberOf(const char* child, const char* text) {
    return *child == ',' ? *text == '.' || (text[0] == '-' && text[1] == '>')
                         : *child != '\0' && *child == *text && NamesMemberOf(child + 1, text + 1);
}

// For "child, first, second": a bit for each argument that names a member of the child. Bit 0 is the child.
constexpr uint32_t ArgumentsInChild(const char* text, int at = 0, uint32_t bit = 1, int depth = 0, char quote = '\0') {
    return EndsAt(text, at) ? 0
           : quote != '\0'
               ? ArgumentsInChild(text, at + (text[at] == '\\' ? 2 : 1), bit, depth, text[at] == quote ? '\0' : quote)
               : (bit != 1 && !IsIdentifierChar(text[at - 1]) && text[at - 1] != '.' &&
                          NamesMemberOf(*text == '*' ? text + 1 : text, text + at)
                      ? bit
                      : 0) |
                     ArgumentsInChild(text, at + 1, text[at] == ',' && depth == 0 ? bit << 1U : bit,
                                      depth + int{text[at] == '(' || text[at] == '[' || text[at] == '{'} -
                                          int{text[at] == ')' || text[at] == ']' || text[at] == '}'},
                                      text[at] == '"' || text[at] == '\'' ? text[at] : '\0');
}

}  // namespace detail
}  // namespace movenext

#endif
