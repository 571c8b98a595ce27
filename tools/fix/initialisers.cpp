#include "initialisers.hpp"

#include "check/check.hpp"
#include "common/statements.hpp"
#include "common/types.hpp"

namespace lower {
namespace {

using Form = Declarator::Form;

std::string ZeroOf(CXType type) {
    if (type.kind == CXType_Pointer) return " = nullptr";
    if (type.kind == CXType_Bool) return " = false";
    return type.kind > CXType_Bool && type.kind <= CXType_LongDouble ? " = 0" : " = {}";
}

// True if an `&` before the expression would take only a part of it.
bool NeedsParentheses(const Node& expression) {
    const CXCursorKind kind = Unwrapped(expression).kind;
    const bool is_operator_call = kind == CXCursor_CallExpr && StartsWith(Unwrapped(expression).Name(), "operator") &&
                                  !IsOneOf(Unwrapped(expression).Name(), {"operator[]", "operator()"});
    return is_operator_call || kind == CXCursor_ConditionalOperator || kind == CXCursor_BinaryOperator ||
           kind == CXCursor_CompoundAssignOperator;
}

bool TakesAList(CXCursor constructor) {
    const CXType first = clang_getCursorType(clang_Cursor_getArgument(constructor, 0));
    return Describe(first).find("initializer_list") != std::string::npos;
}

Argument WithoutBraces(const Declarator& declarator) {
    const Argument value = declarator.value;
    return declarator.form == Form::Braces ? Argument{value.first + 1, value.last - 1} : value;
}

// Of those between a use and the declaration. Null if there is none.
const Node* OutermostLambda(const Node& use, const Node& variable) {
    const Node* found = nullptr;
    for (const Node* around = &use; !around->range.Has(variable.range); around = around->parent) {
        if (around->kind == CXCursor_LambdaExpr) found = around;
    }
    return found;
}

}  // namespace

Rewriting Initialisers::For(const Declarator& declarator, const Home& home, const Node& statement,
                            const std::string& element) {
    const Node& variable = *declarator.variable;
    const Range scope = {variable.range.begin, statement.range.end};
    if (patch_.reader == Reader::Compiler && IsSpelledForTheBody(program_, coroutine_, variable))
        may_leave_unused = true;
    if (home.kind == Home::Kind::Using && home.is_pointer) {
        Rename(variable, scope, variable.Name(), true);
        return AsPointerInUsing(declarator, home.type);
    }
    if (home.kind == Home::Kind::Using) {
        hoisted.push_back({&variable, variable.Name(), scope, false});
        return AsUsing(declarator, home.type, element);
    }
    if (home.kind == Home::Kind::Array) return AsArray(declarator, home.type, scope);

    const bool is_pointer = home.is_pointer;
    const std::string name = fields_.Add(
        variable, scope, home.type, is_pointer ? " = nullptr" : ZeroOf(clang_getNonReferenceType(variable.Type())));
    Rename(variable, scope, name, is_pointer);
    if (declarator.form == Form::None && element.empty())
        return {IsUninitialised(variable) ? "" : Cat(name, " = ", home.type, "()"), {}, ""};
    const Node& value = *InitialiserOf(variable);
    if (is_pointer) {
        const bool wraps = element.empty() && NeedsParentheses(value);
        return {name + (wraps ? " = &(" : " = &"), WithoutBraces(declarator), wraps ? ")" : ""};
    }
    if (declarator.form == Form::Parentheses && variable.Type().kind == CXType_Record) {
        return {Cat(name, " = ", home.type, "("), declarator.value, ")"};
    }
    if (declarator.form == Form::Braces && value.Referenced().kind == CXCursor_Constructor)
        return {Cat(name, " = ", home.type), declarator.value, ""};
    const bool may_convert = declarator.form == Form::Parentheses &&
                             (!IsScalar(Unwrapped(value).Type()) || Unwrapped(value).kind == CXCursor_CallExpr);
    if (may_convert) return {Cat(name, " = static_cast<", home.type, ">("), declarator.value, ")"};
    const bool is_one_scalar = IsScalar(variable.Type()) && declarator.value.last - declarator.value.first > 2;
    return {name + " = ", is_one_scalar ? WithoutBraces(declarator) : declarator.value, ""};
}

Rewriting Initialisers::AsUsing(const Declarator& declarator, const std::string& known_type,
                                const std::string& element) {
    const Node& variable = *declarator.variable;
    const Node* initialiser = InitialiserOf(variable);
    const bool is_deduced = known_type.empty();
    const std::string type = is_deduced ? TypeOfValue(declarator, element) : known_type;
    if (LambdaOf(variable) != nullptr) patch_.includes.insert("<functional>");

    const CXType held = clang_getNonReferenceType(variable.Type());
    if (type.empty() && fields_.NeedSlots()) {
        throw Unfixable{variable.range.begin,
                        Cat("the type of '", variable.Name(), "' has no portable name: spell it out")};
    }
    if (type.empty()) {
        const std::string macro = patch_.Macro("CO_USING_AUTO(");
        return {Cat(macro, variable.Name(), ", "), WithoutBraces(declarator), ")"};
    }
    const std::string qualified = !IsConst(held)                ? type
                                  : held.kind == CXType_Pointer ? type + " const"
                                                                : "const " + type;
    const std::string storage = fields_.NeedSlots()
                                    ? Cat("CO_USING_IN(", fields_.AddSlot(variable.Name() + "_slot", qualified))
                                    : Cat("CO_USING(", is_deduced ? qualified : Guarded(qualified));
    const std::string head = Cat(patch_.Macro(storage), ", ", variable.Name());

    // Braces that only call a constructor become parentheses, so that the type need not be movable.
    const CXCursor constructor = initialiser != nullptr ? Unwrapped(*initialiser).Referenced() : clang_getNullCursor();
    const Argument inside = WithoutBraces(declarator);
    const bool is_call = constructor.kind == CXCursor_Constructor && !TakesAList(constructor);
    if (inside.first == inside.last && element.empty()) return {head + ")", {}, ""};
    if (declarator.form == Form::Braces && !is_call && !is_deduced && !IsScalar(held))
        return {Cat(head, ", ", type), declarator.value, ")"};
    return {head + ", ", inside, ")"};
}

Rewriting Initialisers::AsPointerInUsing(const Declarator& declarator, const std::string& type) {
    const Node& variable = *declarator.variable;
    if (fields_.NeedSlots()) {
        throw Unfixable{variable.range.begin,
                        Cat("the type of '", variable.Name(), "' has no name above CO_BEGIN, for a slot: give it one")};
    }
    const std::string head =
        type.empty() ? patch_.Macro("CO_USING_AUTO(") : Cat(patch_.Macro("CO_USING("), Guarded(type), ", ");
    const bool adds_const = type.empty() && IsConst(clang_getNonReferenceType(variable.Type()));
    return {Cat(head, variable.Name(), adds_const ? ", movenext::detail::ConstAddressOf(" : ", &("),
            WithoutBraces(declarator), "))"};
}

// Empty if the value cannot be written twice.
std::string Initialisers::TypeOfValue(const Declarator& declarator, const std::string& element) const {
    const Node& variable = *declarator.variable;
    const Node* initialiser = InitialiserOf(variable);
    bool is_repeatable = true;
    if (element.empty()) {
        Walk(*initialiser, [&](const Node& node) {
            is_repeatable = is_repeatable && node.kind != CXCursor_LambdaExpr;
            return is_repeatable;
        });
    }
    if (!is_repeatable) return "";
    std::string value = element;
    const Argument tokens = WithoutBraces(declarator);
    for (size_t at = tokens.first; at < tokens.last; ++at) {
        const auto changed = renamed_.find(at);
        const bool is_dot = renamed_.count(at - 1) != 0 && renamed_.at(at - 1).back() == '>';
        value += at != tokens.first && code_.tokens[at].after_space ? " " : "";
        value += is_dot ? "" : changed != renamed_.end() ? changed->second : code_.tokens[at].text;
    }
    if (value.find('\n') != std::string::npos) return "";
    const bool is_exact = element.empty() && !IsDependent(variable.Type()) && IsTemporary(WithoutCopies(*initialiser));
    return is_exact ? Cat("decltype(", value, ")") : Cat("typename std::decay<decltype(", value, ")>::type");
}

// An array cannot be assigned, so its values are built in another and copied.
Rewriting Initialisers::AsArray(const Declarator& declarator, const std::string& type, Range scope) {
    const Node& variable = *declarator.variable;
    const Node* values = declarator.form != Form::None ? InitialiserOf(variable) : nullptr;
    const size_t bracket = type.find('[');
    const size_t first = StartsWith(type, "const ") && type[bracket - 1] != '*' ? type.find(' ') + 1 : 0;
    const std::string element = type.substr(first, bracket - first);
    const std::string bounds = BoundsOf(declarator, type.substr(bracket));
    const bool moves_up =
        patch_.reader == Reader::Person && values != nullptr && IsLiteral(*values) && RunsOnce(variable);
    // An array that keeps its first values is in use from the call on.
    const std::string name = fields_.Add(variable, moves_up ? Range{0, scope.end} : scope, element,
                                         bounds + " = " + (moves_up ? code_.TextOf(declarator.value) : "{}"));
    Rename(variable, scope, name, false);
    if (values == nullptr || moves_up) return {};

    const std::string source = fields_.Fresh(name + (name.back() == '_' ? "values" : "_values"));
    std::string loops;
    std::string subscripts;
    for (CXType rows = variable.Type(); IsArray(rows); rows = clang_getArrayElementType(rows)) {
        const std::string index = fields_.Fresh("index");
        loops += Cat("for (unsigned ", index, " = 0; ", index, " < sizeof ", name, subscripts, " / sizeof *", name,
                     subscripts, "; ++", index, ") ");
        subscripts += Cat("[", index, "]");
    }
    // A constant from above CO_BEGIN is a field in the body, and so no bound.
    const std::string own_bounds = patch_.reader == Reader::Person ? bounds : type.substr(bracket);
    return {Cat("{ ", element, " ", source, own_bounds, " = "), declarator.value,
            Cat("; ", loops, name, subscripts, " = ", source, subscripts, "; }")};
}

// As they are written, if that means the same above CO_BEGIN.
std::string Initialisers::BoundsOf(const Declarator& declarator, const std::string& numbers) const {
    size_t end = declarator.name + 1;
    while (code_.tokens[end].text == "[") end = code_.Closing(end) + 1;
    const std::string bounds = code_.TextOf({declarator.name + 1, end});
    if (bounds.empty() || StartsWith(bounds, "[]")) return numbers;
    return IsSpelledForTheBody(program_, coroutine_, *declarator.variable) ? Cat(numbers, " /* ", bounds, " */")
                                                                           : bounds;
}

bool Initialisers::RunsOnce(const Node& variable) const {
    for (const Node* around = &variable; around != coroutine_.body; around = around->parent) {
        if (IsLoop(*around)) return false;
    }
    return coroutine_.labels.empty();
}

void Initialisers::Rename(const Node& variable, Range scope, const std::string& name, bool is_pointer) {
    hoisted.push_back({&variable, name, scope, is_pointer});
    const std::string own = variable.Name();
    if (name == own && !is_pointer) return;
    const std::string change = is_pointer ? "become a pointer" : "take another name";
    if (patch_.DirectiveNames(scope, own)) {
        throw Unfixable{
            variable.range.begin,
            Cat("'", own, "' must ", change,
                ", but code under an #if or a #define may use it: rename it, or declare it above CO_BEGIN")};
    }
    for (const Node* use : survey_.UsesOf(variable)) {
        if (const Node* const lambda = is_pointer ? OutermostLambda(*use, variable) : nullptr) {
            captured_[lambda][own] = name;
            continue;
        }
        const size_t at = code_.IndexAt(use->range.begin);
        if (code_.tokens[at].text != own) {
            throw Unfixable{use->range.begin,
                            Cat("'", own, "' must ", change, ", but the macro ", code_.tokens[at].text,
                                " uses it: rename it, or write the macro out")};
        }
        const bool has_member = is_pointer && code_.tokens[at + 1].text == ".";
        const bool stands_alone = IsOneOf(code_.tokens[at + 1].text, {")", ",", ";", "}", "=", "+=", "-="}) &&
                                  code_.tokens[at - 1].text != "/";
        const std::string text = !is_pointer    ? name
                                 : has_member   ? name + "->"
                                 : stands_alone ? "*" + name
                                                : Cat("(*", name, ")");
        if (renamed_.emplace(at, text).second) patch_.Replace({at, at + (has_member ? 2 : 1)}, text);
    }
}

// A lambda would capture the pointer, which may change or go, where it captured the object. So it is made inside
// another, whose parameters are the references again.
void Initialisers::RestoreCapturedReferences() {
    for (const auto& [lambda, pointers] : captured_) {
        const size_t open = code_.IndexAt(lambda->range.begin);
        const size_t close = code_.IndexAt(lambda->range.end) - 1;
        if (code_.tokens[open].text != "[" || code_.tokens[close].text != "}")
            throw Unfixable{lambda->range.begin, "a macro hides a lambda that captures a reference: write it out"};
        std::vector<std::string> parameters;
        std::vector<std::string> arguments;
        for (const auto& [own, pointer] : pointers) {
            parameters.push_back(Cat("decltype(*", pointer, ") ", own));
            arguments.push_back("*" + pointer);
        }
        patch_.Replace({open, open + 1}, Cat("[&](", Join(parameters, ", "), ") { return ["));
        patch_.Replace({close, close + 1}, Cat("}; }(", Join(arguments, ", "), ")"));
    }
}

}  // namespace lower
