#include "sketch.hpp"

#include <algorithm>
#include <utility>

namespace lower {
namespace {

constexpr const char* kPrelude = R"(#ifndef MOVENEXT_SKETCH
#define MOVENEXT_SKETCH
namespace movenext {
template <class Source> class Foreach;
template <class Source> Foreach<Source>* SketchLoop(Source&&, int) { return nullptr; }
template <class Slot, class Source> typename Slot::Type* SketchLoop(Slot&, Source&&, int) { return nullptr; }
template <class T, decltype(sizeof 0) N> Foreach<T[N]>* SketchLoop(T (&&)[N], int) { return nullptr; }
template <class Slot, class T, decltype(sizeof 0) N> typename Slot::Type* SketchLoop(Slot&, T (&&)[N], int);
template <class Value> Value SketchValue(Value value, int) { return value; }
template <class Yielded> struct SketchReturn { template <class Value> void operator=(Value&&); };
template <template <class> class Returns, class T> struct SketchReturn<Returns<T>> {
    template <class Value = T> void operator=(Value&&);
};
}
#endif
)";

bool TakesArguments(Keyword keyword) {
    return keyword != Keyword::End && keyword != Keyword::Break && keyword != Keyword::Try &&
           keyword != Keyword::Finally && keyword != Keyword::EndTry && keyword != Keyword::EndUsing &&
           keyword != Keyword::Default;
}

struct Edit {
    Range range;
    std::string text;
    Use* use;
    bool opens_statement;
};

// Each macro draws on __COUNTER__ as often as the real one, and like it after its arguments, so the states agree.
class Editor {
public:
    Editor(const Code& code, bool natural) : code_(code), natural_(natural) {}

    void Add(Use& use) {
        const auto whole = [&](const std::string& text, bool opens = false) {
            edits.push_back({use.range, text, &use, opens});
        };
        switch (use.keyword) {
        case Keyword::Begin:
        case Keyword::BeginWith:
        case Keyword::BeginStep:
            return AddBegin(use);
        case Keyword::End:
            if (!in_step_.empty()) in_step_.pop_back();
            return whole("} } " + TakeEmptyBody() + "MOVENEXT_END");
        case Keyword::Call:
            return Around(use, "do { (void)(", Cat(")", kEndOfYield));
        case Keyword::Lock:
            use.keyword = Keyword::Try;
            [[fallthrough]];
        case Keyword::Try:
            return whole("{ (void)__COUNTER__; {", true);
        case Keyword::Return:
            return Around(use, "do { movenext_machine.head.result.Put(", "); } while (false)");
        case Keyword::Yield:
            if (!in_step_.empty() && in_step_.back()) {
                return Around(use, "do { movenext_machine.current.Put(", Cat(")", kEndOfYield));
            }
            return Around(use, "do { const MoveNextYielded& movenext_value = ", kEndOfYield);
        case Keyword::YieldFrom:
            return Around(use, "do { auto&& movenext_value = ", kEndOfYield);
        case Keyword::Break:
            return whole("do {} while (false)", true);
        case Keyword::Catch:
            return Around(use, "} try {} catch (", ") {", false);
        case Keyword::Finally:
            return whole("} {");
        case Keyword::EndTry:
        case Keyword::EndUsing:
            return whole("} }");
        case Keyword::Using:
            return AddUsing(use, code_.TextOf(Unguarded(code_, use.arguments[0])));
        case Keyword::UsingIn:
            return AddUsing(use, Cat("typename ::movenext::detail::Bare<decltype(", First(use), ")>::Type"));
        case Keyword::UsingAuto:
            return Around(use, Cat("{ using movenext_used = void; auto& ", First(use), " = *::new auto("),
                          "); (void)__COUNTER__; {");
        case Keyword::Foreach:
            return AddForeach(use, "");
        case Keyword::ForeachIn:
            return AddForeach(use, First(use) + ", ");
        case Keyword::Switch:
            return Around(use, "switch (::movenext::SketchValue(", ", __COUNTER__))");
        case Keyword::Case:
            return Around(use, "case (", ")", false);
        case Keyword::Default:
            return whole("default");
        default:
            return;
        }
    }

    std::vector<Edit> edits;

private:
    static constexpr const char* kEndOfYield = "; (void)__COUNTER__; } while (false)";

    [[nodiscard]] std::string First(const Use& use) const { return code_.TextOf(use.arguments[0]); }

    // The operand stays in place, since it may hold a coroutine of its own.
    void Around(Use& use, const std::string& before, const std::string& after, bool opens = true) {
        const Range operand = code_.RangeOf(use.Operand());
        edits.push_back({{use.range.begin, operand.begin}, before, &use, opens});
        edits.push_back({{operand.end, use.range.end}, after, &use, false});
    }

    void AddBegin(Use& use) {
        std::string probes = "{";
        for (const Argument entry : ListOf(use)) {
            const std::string variable = VariableTaken(code_, entry);
            if (!variable.empty()) probes += Cat(" (void)", variable, ";");
        }
        edits.push_back({{use.range.begin, use.range.begin}, probes + " } ", &use, true});
        if (natural_) OpenLambda(use);
        in_step_.push_back(use.keyword == Keyword::BeginStep);
        const char* const yielded = in_step_.back() ? "decltype(movenext_machine.current.Take())" : "MoveNextYielded";
        edits.push_back({{use.range.end, use.range.end},
                         Cat("{ (void)movenext_base; using movenext_yielded = ", yielded, "; {"),
                         &use,
                         true});
    }

    void OpenLambda(Use& begin) {
        const Argument type = begin.arguments[begin.keyword == Keyword::BeginWith ? 1 : 0];
        empty_bodies_.push_back(Cat("while (false); }; MOVENEXT_BEGIN(", code_.TextOf(type), ") "));
        std::string text =
            Cat("(void)[&]() -> void { enum : int { movenext_base = __COUNTER__ }; using MoveNextYielded = ",
                code_.TextOf(Unguarded(code_, type)), ";");
        size_t from = begin.range.begin;
        for (const Argument entry : ListOf(begin)) {
            const Use local = UseAt(code_, entry.first);
            if (local.keyword != Keyword::Local && local.keyword != Keyword::Slot) continue;
            const std::string name = code_.TextOf(local.Name());
            text += Cat(" using movenext_type_", name, " = ", code_.TextOf(Unguarded(code_, local.arguments[0])), ";");
            if (local.keyword == Keyword::Slot) {
                text += Cat(" ::movenext::detail::Slot<movenext_type_", name, "> ", name, ";");
                continue;
            }
            const Range operand = code_.RangeOf(local.Operand());
            text += Cat(" auto& ", name, " = *::new movenext_type_", name, "(");
            edits.push_back({{from, operand.begin}, std::exchange(text, ");"), &begin, false});
            from = operand.end;
        }
        // As in the macro, a `break` with no loop around it compiles.
        edits.push_back({{from, begin.range.end}, text + " do", &begin, false});
    }

    // It gives the function its result, which may be `auto`.
    std::string TakeEmptyBody() {
        if (empty_bodies_.empty()) return "";
        std::string text = std::move(empty_bodies_.back());
        empty_bodies_.pop_back();
        return text;
    }

    void AddUsing(Use& use, const std::string& type) {
        Around(use,
               Cat("{ using movenext_used = ", type, "; auto& ", code_.TextOf(use.Name()), " = *::new movenext_used("),
               "); (void)__COUNTER__; {");
    }

    void AddForeach(Use& use, const std::string& slot) {
        Around(use, "for (auto* movenext_loop = ::movenext::SketchLoop(" + slot,
               Cat(", __COUNTER__);;) for (auto& ", code_.TextOf(use.Name()), " = movenext_loop->Current();;) "));
    }

    const Code& code_;
    bool natural_;
    std::vector<std::string> empty_bodies_;  // these two are for the coroutines that are open
    std::vector<bool> in_step_;
};

}  // namespace

Argument Use::Operand() const {
    const bool after_two = has_text || IsUsing() || keyword == Keyword::ForeachIn || keyword == Keyword::Local;
    const size_t first = NamesFirst() ? 1 : after_two ? 2 : 0;
    const size_t close = arguments.back().last;
    return {first < arguments.size() ? arguments[first].first : close, close};
}

Use UseAt(const Code& code, size_t token) {
    Use use;
    use.keyword = code.tokens[token].keyword;
    use.has_text = code.tokens[token].text == kYieldWithText;
    use.token = token;
    use.range = code.tokens[token].range;
    if (!TakesArguments(use.keyword)) return use;
    use.arguments = SplitArguments(code.tokens, token + 1);
    const bool declares =
        use.IsUsing() || use.IsForeach() || use.keyword == Keyword::Local || use.keyword == Keyword::Slot;
    if (use.arguments.size() < (declares ? 2U : 1U)) {
        use.keyword = Keyword::None;
    } else {
        use.range.end = code.tokens[use.arguments.back().last].range.end;
    }
    return use;
}

Argument Unguarded(const Code& code, Argument type) {
    return code.tokens[type.first].text == "(" ? Argument{type.first + 1, type.last - 1} : type;
}

std::vector<Argument> ListOf(const Use& begin) {
    if (begin.keyword == Keyword::BeginStep) return {};  // it names the inputs of a step, which are no fields
    const std::ptrdiff_t types = begin.keyword == Keyword::BeginWith ? 2 : 1;
    return {begin.arguments.begin() + types, begin.arguments.end()};
}

std::string VariableTaken(const Code& code, Argument entry) {
    const Token& first = code.tokens[entry.first];
    if (first.keyword == Keyword::Ref) return code.TextOf({entry.first + 2, entry.last - 1});
    return first.is_macro || first.text == "this" ? "" : code.TextOf(entry);
}

Sketch::Sketch(const Code& code, const std::optional<NaturalForm>& natural) {
    Editor editor(code, natural.has_value());
    for (const size_t offset : natural.value_or(NaturalForm()).valued_returns) {
        editor.edits.push_back(
            {code.TokenAt(offset).range, "return ::movenext::SketchReturn<MoveNextYielded>() =", nullptr, false});
    }
    for (size_t token = 0; token < code.tokens.size(); ++token) {
        const Keyword keyword = code.tokens[token].keyword;
        if (keyword == Keyword::None || keyword == Keyword::Ref || keyword == Keyword::Local ||
            keyword == Keyword::Slot) {
            continue;
        }
        editor.Add(uses.emplace_back(UseAt(code, token)));
    }
    std::stable_sort(editor.edits.begin(), editor.edits.end(),
                     [](const Edit& a, const Edit& b) { return a.range < b.range; });

    text.Write(kPrelude, {});
    size_t copied = 0;
    for (const Edit& edit : editor.edits) {
        text.Copy(code.text.Text(), {copied, std::max(copied, edit.range.begin)});
        const size_t counter = edit.text.rfind("__COUNTER__");
        if (edit.opens_statement) statements[text.Text().size()] = edit.use;
        if (counter != std::string::npos) counters[text.Text().size() + counter] = edit.use;
        text.Write(edit.text + " ", edit.range);
        copied = edit.range.end;
    }
    text.Copy(code.text.Text(), {copied, code.text.Text().size()});
}

}  // namespace lower
