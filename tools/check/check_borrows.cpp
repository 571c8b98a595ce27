// What outlives the thing that it points into: a listed name, a yielded value, a loop's source or a sequence.
#include <algorithm>

#include "check.hpp"
#include "common/types.hpp"
#include "fix/homes.hpp"

namespace lower {
namespace {

// Its value may point into an object that it does not own.
bool MayPoint(CXType type) {
    const std::string name = ClassName(type);
    return type.kind == CXType_Pointer || IsClosure(type) || IsDependent(type) ||
           name.find("iterator") != std::string::npos || name.find("Iterator") != std::string::npos ||
           IsOneOf(name, {"std::basic_string_view", "std::span", "std::reference_wrapper", "std::function",
                          "std::initializer_list"});
}

// Follows an expression back to a variable on the stack, or to a temporary.
class Tracer {
public:
    Tracer(const Program& program, std::function<bool(CXCursor)> dies) : program_(program), dies_(std::move(dies)) {}

    // The dying object into which a value points, or null.
    const Node* PointedInto(const Node& wrapped) {
        const Node& value = Unwrapped(wrapped);
        if (IsArray(value.Type())) return Housing(value);
        switch (value.kind) {
        case CXCursor_LambdaExpr:
            return CapturedByReference(value);
        case CXCursor_UnaryOperator:
            return clang_getCursorUnaryOperatorKind(value.cursor) == CXUnaryOperator_AddrOf
                       ? Housing(*value.children[0])
                       : nullptr;
        case CXCursor_DeclRefExpr:
            return MayPoint(value.Type()) ? ThroughVariable(value, &Tracer::PointedInto) : nullptr;
        case CXCursor_CallExpr:
            return MayPoint(value.Type()) ? LentBy(value) : nullptr;
        case CXCursor_InitListExpr:
            return FirstPointedInto(value.children, 0);
        case CXCursor_ConditionalOperator:
            return MayPoint(value.Type()) ? FirstPointedInto(value.children, 1) : nullptr;
        case CXCursor_BinaryOperator:
            return value.Type().kind == CXType_Pointer ? FirstPointedInto(value.children, 0) : nullptr;
        case CXCursor_CStyleCastExpr:
        case CXCursor_CXXStaticCastExpr:
        case CXCursor_CXXReinterpretCastExpr:
        case CXCursor_CXXConstCastExpr:
        case CXCursor_CXXFunctionalCastExpr:
            return MayPoint(value.Type()) ? PointedInto(*value.children.back()) : nullptr;
        default:
            return nullptr;
        }
    }

    // The dying object that an lvalue is, or is part of, or null.
    const Node* Housing(const Node& wrapped) {
        const Node& object = Unwrapped(wrapped);
        switch (object.kind) {
        case CXCursor_DeclRefExpr:
            if (IsReference(DeclaredType(object))) return ThroughVariable(object, &Tracer::Housing);
            return dies_(object.Referenced()) && !IsArrayParameter(object) ? &object : nullptr;
        case CXCursor_MemberRefExpr:
            return object.children.empty() || !object.children[0]->IsExpression() ? nullptr
                                                                                  : Behind(*object.children[0]);
        case CXCursor_ArraySubscriptExpr:
            return PointedInto(*object.children[0]);
        case CXCursor_UnaryOperator:
            return clang_getCursorUnaryOperatorKind(object.cursor) == CXUnaryOperator_Deref
                       ? PointedInto(*object.children[0])
                       : nullptr;
        case CXCursor_CXXFunctionalCastExpr:
        case CXCursor_IntegerLiteral:
        case CXCursor_FloatingLiteral:
            return &object;
        case CXCursor_CallExpr:
            if (IsDependent(object.Type())) return nullptr;
            return IsReference(clang_getCanonicalType(clang_getCursorResultType(object.Referenced()))) ? LentBy(object)
                                                                                                       : &object;
        default:
            return nullptr;
        }
    }

    // What a member or an element of `object` lives in.
    const Node* Behind(const Node& object) {
        const CXType type = Unwrapped(object).Type();
        return MayPoint(type) && !IsDependent(type) ? PointedInto(object) : Housing(object);
    }

    // A lambda anywhere in the expression, such as the condition of a wait.
    const Node* CapturedByReference(const Node& lambda) {
        const Code& code = program_.GetCode();
        std::set<std::string> by_reference;
        std::set<std::string> by_value;
        for (size_t at = code.IndexAt(lambda.range.begin) + 1; code.tokens[at].range.end < lambda.range.end; ++at) {
            const bool after_ampersand = code.tokens[at - 1].text == "&";
            (after_ampersand ? by_reference : by_value)
                .insert(code.tokens[at].is_identifier ? code.tokens[at].text : "");
            if (code.tokens[at].text == "]") break;
        }
        const Node* found = nullptr;
        Walk(*lambda.children.back(), [&](const Node& node) {
            if (found != nullptr || node.kind != CXCursor_DeclRefExpr) return found == nullptr;
            if (lambda.range.Has(program_.OffsetOf(node.Referenced()).value_or(0))) return true;
            const bool refers = by_reference.count(node.Name()) != 0 ||
                                (by_reference.count("") != 0 && by_value.count(node.Name()) == 0);
            const CXType type = DeclaredType(node);
            const bool is_constant =
                IsScalar(type) && clang_isConstQualifiedType(type) != 0 && ConstantOf(node.Referenced()).has_value();
            if (!is_constant) found = refers ? Housing(node) : IsArray(type) ? nullptr : PointedInto(node);
            return true;
        });
        return found;
    }

private:
    static CXType DeclaredType(const Node& name) {
        return clang_getCanonicalType(clang_getCursorType(name.Referenced()));
    }

    static bool IsArrayParameter(const Node& name) {
        return name.Referenced().kind == CXCursor_ParmDecl && IsArray(DeclaredType(name));
    }

    const Node* FirstPointedInto(const std::vector<const Node*>& values, size_t first) {
        for (size_t i = first; i < values.size(); ++i) {
            if (const Node* found = values[i]->IsExpression() ? PointedInto(*values[i]) : nullptr) return found;
        }
        return nullptr;
    }

    const Node* ThroughVariable(const Node& name, const Node* (Tracer::*follow)(const Node&)) {
        const Node* variable = program_.NodeOf(name.Referenced());
        if (variable == nullptr || variable->kind != CXCursor_VarDecl || !dies_(variable->cursor)) return nullptr;
        const Node* initialiser = InitialiserOf(*variable);
        return initialiser != nullptr && followed_.insert(variable).second ? (this->*follow)(*initialiser) : nullptr;
    }

    // The result of a call that gives a pointer, a view or a reference. Only well-known ones are judged.
    const Node* LentBy(const Node& call) {
        if (call.children.empty()) return nullptr;
        const CXCursor callee = call.Referenced();
        const Node& first = *call.children[0];
        const bool is_member = first.kind == CXCursor_MemberRefExpr && !first.children.empty();
        const Code& code = program_.GetCode();
        const std::string name = is_member ? code.tokens[code.IndexAt(first.range.end) - 1].text : NameOf(callee);
        const bool is_accessor = IsOneOf(name, {"begin", "end", "cbegin", "cend", "rbegin", "rend", "data", "c_str"});
        if (!is_accessor && !IsStandard(callee) && callee.kind != CXCursor_Constructor) return nullptr;
        if (is_member || callee.kind == CXCursor_CXXMethod) {
            const Node& object = is_member ? *first.children[0] : first;
            const std::string owner = ClassName(Unwrapped(object).Type());
            const bool is_handle = owner == "std::shared_ptr" || name == "release" || name == "operator()" ||
                                   (owner == "std::unique_ptr" && Unwrapped(object).kind == CXCursor_DeclRefExpr);
            // An element that is itself a pointer does not point into its container.
            const bool gives_an_element =
                MayPoint(call.Type()) && IsReference(clang_getCanonicalType(clang_getCursorResultType(callee)));
            return is_handle || gives_an_element || !object.IsExpression() ? nullptr : Behind(object);
        }
        const bool takes_an_object =
            is_accessor || IsOneOf(name, {"ref", "cref", "addressof", "reference_wrapper", "span"});
        if (takes_an_object && !MayPoint(Unwrapped(*call.children.back()).Type()))
            return Housing(*call.children.back());
        const bool passes_on = callee.kind == CXCursor_Constructor || call.Type().kind != CXType_Pointer ||
                               takes_an_object || StartsWith(name, "find") ||
                               IsOneOf(name, {"next", "prev", "move", "strchr", "strstr"});
        return passes_on ? FirstPointedInto(call.children, 0) : nullptr;
    }

    const Program& program_;
    std::function<bool(CXCursor)> dies_;
    std::set<const Node*> followed_;
};

std::string NameOfDying(const Node& dying) {
    return dying.kind == CXCursor_DeclRefExpr ? "'" + dying.Name() + "'" : "a temporary";
}

// Every variable of the function is gone when it returns. A listed one lives on, but at another address.
void CheckListed(const Program& program, const Coroutine& coroutine, std::vector<Finding>& findings) {
    const auto dies = [&](CXCursor variable) {
        return IsAutomatic(variable) && coroutine.function->range.Has(program.OffsetOf(variable).value_or(0));
    };
    const auto check = [&](const Listed& listed, const Node& value, const Node& place) {
        Tracer tracer(program, dies);
        const bool is_reference = listed.use.keyword == Keyword::Ref;
        const Node* dying = is_reference ? tracer.Housing(value) : tracer.PointedInto(value);
        if (dying == nullptr) return;
        findings.push_back(
            {place.range.begin, "dangling-name",
             Cat("'", listed.name, "' points into ", NameOfDying(*dying),
                 ", which is moved or gone before the body runs: ",
                 is_reference ? "list the object itself" : "build it with CO_LOCAL, or assign it in the body")});
    };
    for (const Listed& listed : coroutine.listed) {
        const Node* variable = program.NodeOf(listed.variable);
        if (variable == nullptr) continue;
        const Node* initialiser = variable->kind == CXCursor_VarDecl ? InitialiserOf(*variable) : nullptr;
        const bool holds_pointers = MayPoint(variable->Type()) || listed.use.keyword == Keyword::Ref;
        const bool is_aggregate =
            initialiser != nullptr && initialiser->kind == CXCursor_InitListExpr && !IsReference(variable->Type());
        if (initialiser != nullptr && (holds_pointers || is_aggregate)) check(listed, *initialiser, *variable);
        if (!MayPoint(variable->Type())) continue;
        Walk(*coroutine.function, [&](const Node& node) {
            const bool assigns = (node.kind == CXCursor_CallExpr && node.Name() == "operator=") ||
                                 (node.kind == CXCursor_BinaryOperator &&
                                  clang_getCursorBinaryOperatorKind(node.cursor) == CXBinaryOperator_Assign);
            if (assigns && node.children[0]->kind == CXCursor_DeclRefExpr &&
                clang_equalCursors(node.children[0]->Referenced(), listed.variable) != 0) {
                check(listed, *node.children.back(), node);
            }
            return node.range.begin < coroutine.range.begin;
        });
    }
}

// The body's own locals and temporaries are gone when it suspends.
void CheckYields(const Program& program, const Coroutine& coroutine, std::vector<Finding>& findings) {
    const auto dies = [&](CXCursor variable) {
        const size_t offset = program.OffsetOf(variable).value_or(0);
        return IsAutomatic(variable) && coroutine.body->range.Has(offset) &&
               program.GetCode().TokenAt(offset).keyword == Keyword::None;
    };
    for (const Node* yield : coroutine.yields) {
        for (const Node* operand : program.OperandOf(*yield)) {
            Tracer tracer(program, dies);
            const Node* dying = nullptr;
            if (yield->use->keyword == Keyword::Yield && IsReference(coroutine.yielded)) {
                dying = tracer.Housing(*operand);
            } else if (yield->use->keyword == Keyword::Yield && MayPoint(coroutine.yielded) &&
                       !IsDependent(coroutine.yielded)) {
                dying = tracer.PointedInto(*operand);
            } else if (ClassName(coroutine.yielded) == "movenext::Yield") {
                Walk(*operand, [&](const Node& node) {
                    if (dying == nullptr && node.kind == CXCursor_LambdaExpr) dying = tracer.CapturedByReference(node);
                    return node.kind != CXCursor_LambdaExpr;
                });
            }
            if (dying == nullptr) continue;
            findings.push_back({operand->range.begin, "dangling-yield",
                                Cat("the yielded value points into ", NameOfDying(*dying),
                                    ", which is gone at the yield: keep it in a listed variable, or yield a copy")});
        }
    }
}

// The `object` of `object.Function()`, or null.
const Node* ObjectOf(const Node& call) {
    if (call.kind != CXCursor_CallExpr || call.children.empty()) return nullptr;
    const Node& member = *call.children[0];
    const bool has_one =
        member.kind == CXCursor_MemberRefExpr && !member.children.empty() && member.children[0]->IsExpression();
    return has_one ? member.children[0] : nullptr;
}

// A source that is a reference is walked where it stands.
void CheckSources(const Program& program, const Coroutine& coroutine, std::vector<Finding>& findings) {
    Walk(*coroutine.body, [&](const Node& node) {
        std::vector<const Node*> operands;
        if (node.kind == CXCursor_CXXForRangeStmt) {
            operands = {node.children[node.children.size() - 2]};
        } else if (node.use != nullptr && (node.use->IsForeach() || node.use->keyword == Keyword::YieldFrom)) {
            operands = program.OperandOf(node);
        }
        for (const Node* operand : operands) {
            const Node& source = Unwrapped(*operand);
            const Node* owner = ObjectOf(source);
            if (owner == nullptr ||
                clang_getCanonicalType(clang_getCursorResultType(source.Referenced())).kind != CXType_LValueReference ||
                Tracer(program, [](CXCursor /*variable*/) { return false; }).Behind(*owner) == nullptr) {
                continue;
            }
            findings.push_back({source.range.begin, "dangling-source",
                                "the source is part of a temporary, which is gone before the first element: keep "
                                "its owner in a listed name or a CO_USING"});
        }
        return !node.IsFunction();
    });
}

// What keeps a sequence beyond the expression that made it, or null.
const Node* KeeperOf(const Node& call) {
    for (const Node* around = call.parent;; around = around->parent) {
        const bool is_call = around->kind == CXCursor_CallExpr;
        if (around->kind == CXCursor_VarDecl || around->kind == CXCursor_ReturnStmt ||
            around->kind == CXCursor_CXXForRangeStmt ||
            (is_call && IsOneOf(around->Name(), {"SketchLoop", "StartCoroutine", "operator="}))) {
            return around;
        }
        const bool hands_it_on = around->kind == CXCursor_MemberRefExpr
                                     ? IsOneOf(around->Name(), {"GetEnumerator", "Into", "Discard"})
                                     : around->IsExpression() && StartsWith(ClassName(around->Type()), "movenext::");
        if (!hands_it_on) return nullptr;
    }
}

// Null for a default argument.
const Node* ArgumentAt(const Node& call, int index) {
    const CXSourceRange place =
        clang_getCursorExtent(clang_Cursor_getArgument(call.cursor, static_cast<unsigned>(index)));
    for (const Node* argument : call.children) {
        if (clang_equalRanges(clang_getCursorExtent(argument->cursor), place) != 0) return argument;
    }
    return nullptr;
}

// As `a + 1`, `{1, 2}` or an int that is passed for a `const float&` does.
bool MakesATemporary(const Node& argument) {
    const Node& value = Unwrapped(argument);
    const bool converts =
        IsScalar(value.Type()) && IsScalar(argument.Type()) && value.Type().kind != argument.Type().kind;
    return converts || value.kind == CXCursor_InitListExpr || (!IsDependent(value.Type()) && IsTemporary(value));
}

// The arguments of a call that the coroutine keeps by reference, with their names.
std::vector<std::pair<std::string, const Node*>> BorrowedBy(const Coroutine& coroutine, const Node& call) {
    std::vector<std::pair<std::string, const Node*>> borrowed;
    if (const Node* object = coroutine.listed_this ? ObjectOf(call) : nullptr) borrowed.emplace_back("this", object);
    int index = clang_Cursor_getNumArguments(call.cursor);
    const std::vector<const Node*>& parts = coroutine.function->children;
    for (auto part = parts.rbegin(); part != parts.rend(); ++part) {
        if ((*part)->kind != CXCursor_ParmDecl || --index < 0) continue;
        const auto refers_to_it = [&part](const Listed& listed) {
            return listed.use.keyword == Keyword::Ref && clang_equalCursors(listed.variable, (*part)->cursor) != 0;
        };
        if (std::none_of(coroutine.listed.begin(), coroutine.listed.end(), refers_to_it)) continue;
        if (const Node* argument = ArgumentAt(call, index)) borrowed.emplace_back((*part)->Name(), argument);
    }
    return borrowed;
}

// A function that makes a sequence and is defined elsewhere is taken to keep each `const T&`, as a hoisted body does.
std::vector<std::pair<std::string, const Node*>> MayBeBorrowedBy(const Node& call) {
    std::vector<std::pair<std::string, const Node*>> borrowed;
    const CXCursor callee = call.Referenced();
    if (!IsOneOf(ClassName(call.Type()), {"movenext::Enumerator", "movenext::Enumerable", "movenext::Task"}) ||
        (callee.kind != CXCursor_FunctionDecl && callee.kind != CXCursor_CXXMethod) || IsStandard(callee) ||
        clang_Cursor_isNull(clang_getCursorDefinition(callee)) == 0 || StartsWith(call.Name(), "operator") ||
        clang_Cursor_isNull(clang_getSpecializedCursorTemplate(callee)) == 0) {
        return borrowed;
    }
    for (int index = 0; index < clang_Cursor_getNumArguments(callee); ++index) {
        const CXCursor parameter = clang_Cursor_getArgument(callee, static_cast<unsigned>(index));
        const CXType type = clang_getCanonicalType(clang_getCursorType(parameter));
        const Node* argument = ArgumentAt(call, index);
        if (type.kind == CXType_LValueReference && !IsCopiedReference(type) && argument != nullptr)
            borrowed.emplace_back(NameOf(parameter), argument);
    }
    return borrowed;
}

// `callee` is null if no coroutine is defined there.
void CheckCall(const Program& program, const Coroutine* callee, const Node& call, std::vector<Finding>& findings) {
    const auto borrowed = callee != nullptr ? BorrowedBy(*callee, call) : MayBeBorrowedBy(call);
    const Node* keeper = borrowed.empty() ? nullptr : KeeperOf(call);
    if (keeper == nullptr) return;
    const Node* caller = keeper;
    while (caller->parent != nullptr && !caller->IsFunction()) caller = caller->parent;
    const auto dies = [&](CXCursor variable) {
        return keeper->kind == CXCursor_ReturnStmt && IsAutomatic(variable) &&
               caller->range.Has(program.OffsetOf(variable).value_or(0));
    };
    for (const auto& [name, argument] : borrowed) {
        Tracer tracer(program, dies);
        const Node* dying = name == "this" ? tracer.Behind(*argument) : tracer.Housing(*argument);
        if (dying == nullptr && name != "this" && MakesATemporary(*argument)) dying = argument;
        if (dying == nullptr) continue;
        findings.push_back({(argument->range.begin < argument->range.end ? argument : &call)->range.begin,
                            "dangling-argument",
                            Cat("'", callee != nullptr ? callee->name + "' keeps '" : call.Name() + "' may keep '",
                                name, "' by reference, and ", NameOfDying(*dying),
                                " is gone before its body runs: pass something that outlives it, or take it by value"),
                            false, callee});
    }
}

// A worker goes on when its waiter is stopped, and the waiter's variables are gone.
void CheckWorker(const Program& program, const Node& call, std::vector<Finding>& findings) {
    if (!IsOneOf(call.Name(), {"RunOnWorker", "RunOn"}) || !IsStandard(call.Referenced())) return;
    const Coroutine* waiter = program.CoroutineAt(call.range.begin);
    const Node* function = ArgumentAt(call, call.Name() == "RunOn" ? 1 : 0);
    if (waiter == nullptr || function == nullptr) return;
    Walk(*function, [&](const Node& lambda) {
        if (lambda.kind != CXCursor_LambdaExpr) return true;
        const Code& code = program.GetCode();
        const size_t open = code.IndexAt(lambda.range.begin);
        const auto first = code.tokens.begin() + static_cast<std::ptrdiff_t>(open);
        const auto last = code.tokens.begin() + static_cast<std::ptrdiff_t>(code.Closing(open));
        const auto borrows = [](const Token& a, const Token& b) {
            return IsOneOf(a.text, {"[", ","}) && b.text == "&";
        };
        if (std::adjacent_find(first, last, borrows) == last) return false;
        findings.push_back(
            {lambda.range.begin, "dangling-argument",
             "a worker may outlast this routine, and what its lambda captures by reference: capture by value"});
        return false;
    });
}

std::pair<CXFile, unsigned> PlaceOf(CXCursor declaration) {
    std::pair<CXFile, unsigned> place = {nullptr, 0};
    clang_getFileLocation(clang_getCursorLocation(declaration), &place.first, nullptr, nullptr, &place.second);
    return place;
}

}  // namespace

void CheckArguments(const Program& program, const std::deque<Program>& all, std::vector<Finding>& findings) {
    std::multimap<unsigned, const Coroutine*> by_offset;
    for (const Program& each : all) {
        for (const Coroutine& coroutine : each.Coroutines())
            by_offset.emplace(PlaceOf(coroutine.function->cursor).second, &coroutine);
    }
    Walk(program.Root(), [&](const Node& node) {
        if (node.kind != CXCursor_CallExpr) return true;
        // A template's instantiation has no definition until the end of the file.
        const CXCursor pattern = clang_getSpecializedCursorTemplate(node.Referenced());
        const auto [file, offset] =
            PlaceOf(clang_getCursorDefinition(clang_Cursor_isNull(pattern) != 0 ? node.Referenced() : pattern));
        const Coroutine* callee = nullptr;
        for (auto [each, last] = by_offset.equal_range(offset); each != last; ++each) {
            if (clang_File_isEqual(file, PlaceOf(each->second->function->cursor).first) != 0) callee = each->second;
        }
        CheckCall(program, callee, node, findings);
        CheckWorker(program, node, findings);
        return true;
    });
}

void CheckBorrows(const Program& program, const Coroutine& coroutine, std::vector<Finding>& findings) {
    CheckListed(program, coroutine, findings);
    CheckYields(program, coroutine, findings);
    CheckSources(program, coroutine, findings);
}

}  // namespace lower
