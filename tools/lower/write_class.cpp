// The class around MoveNext(). It is local to the function, so it sees the same types, and has the same access.
#include <algorithm>
#include <cctype>

#include "common/types.hpp"
#include "draft.hpp"
#include "listing.hpp"

namespace lower {
namespace {

struct Field {
    std::string type;
    std::string name;
    std::string first_value;
    std::string comment;
};

bool IsWordCharacter(char each) { return std::ispunct(static_cast<unsigned char>(each)) == 0 && each != ' '; }

std::vector<std::string> WordsOf(const std::string& type) {
    std::vector<std::string> words(1);
    for (const char each : type) {
        if (IsWordCharacter(each) || each == '_') {
            words.back() += each;
        } else if (!words.back().empty()) {
            words.emplace_back();
        }
    }
    return words;
}

// False for a type such as `void (*)()`, whose variable is named in its middle.
bool EndsBeforeTheName(const std::string& type) {
    int depth = 0;
    for (const char each : type) {
        depth += each == '<' ? 1 : each == '>' ? -1 : 0;
        if (depth == 0 && each == '(') return false;
    }
    return true;
}

class ClassWriter {
public:
    explicit ClassWriter(Draft& draft)
        : draft_(draft), code_(draft.code), coroutine_(draft.coroutine), used_(NamesIn(code_, *coroutine_.body)) {
        for (const Node* argument : coroutine_.local_arguments) used_.merge(NamesIn(code_, *argument));
        // A lambda would capture a field through the machine's `this`, and decltype would miss a reference.
        coroutine_.WalkCode([this](const Node& node) {
            if (node.kind == CXCursor_LambdaExpr) need_a_variable_.merge(NamesIn(code_, node));
            return node.kind != CXCursor_LambdaExpr;
        });
        for (size_t at = code_.IndexAt(coroutine_.begin->range.end); at < coroutine_.end->token; ++at) {
            if (code_.tokens[at].text == "decltype") need_a_variable_.insert(code_.tokens[at + 2].text);
        }
    }

    void Write() {
        const std::string cases = RewriteStatements(draft_);
        const bool is_named = std::all_of(coroutine_.name.begin(), coroutine_.name.end(),
                                          [](char each) { return IsWordCharacter(each) || each == '_'; });
        const std::string name = draft_.Fresh((is_named ? coroutine_.name : "Lambda") + "Machine");

        AddSelf();
        for (const Listed& listed : coroutine_.listed) AddListed(listed);
        for (const Draft::Hidden& each : draft_.hidden) AddToList("", {each.type, each.name, "{}", each.purpose});
        AddControls();

        std::string text = CommentsOfList() + aliases_ + Cat("struct ", name, " {\n");
        std::vector<std::string> first_values;
        for (const Field& field : fields_) {
            text += Cat(field.type, " ", field.name, ";", field.comment.empty() ? "" : "  // " + field.comment, "\n");
            first_values.push_back(field.first_value);
        }
        text += Cat("\n", MoveNext(cases), "\n", MarkState(kDisposeMethod, Dispose()), "\n", Glue(), "};\n");
        const std::string machine = draft_.Fresh("machine");
        text += Cat(NotesForSaves(name), name, " ", machine, "{", Join(first_values, ", "), "};\nreturn ", Call("Wrap"),
                    WrapArguments(), "(", machine, ");");
        draft_.rewriter.Replace(coroutine_.range, MarkState(kWholeClass, text));
    }

private:
    [[nodiscard]] std::string Call(const std::string& function) const { return draft_.lowered + "::" + function; }
    [[nodiscard]] std::string MarkState(int state, const std::string& text) const {
        return Mark(coroutine_.range.begin, state, text);
    }
    [[nodiscard]] bool HasRegions() const { return !draft_.states_in_regions.empty(); }

    // Those in the arguments of a CO_LOCAL stay with the arguments.
    [[nodiscard]] std::string CommentsOfList() const {
        std::string comments;
        size_t first = coroutine_.begin->token + 1;
        for (const Listed& listed : coroutine_.listed) {
            if (listed.use.keyword != Keyword::Local) continue;
            comments += code_.CommentsIn({first, listed.use.Operand().first - 1});
            first = listed.use.Operand().last + 1;
        }
        return comments + code_.CommentsIn({first, coroutine_.begin->arguments.back().last});
    }

    // Types.

    std::string Alias(const std::string& name, const std::string& type) {
        std::string alias = draft_.Fresh(name + (name.back() == '_' ? "type" : "_type"));
        aliases_ += Cat("using ", alias, " = ", type, ";\n");
        return alias;
    }

    // The spelling itself, if it means the same inside the class.
    std::string InClass(const std::string& name, const std::string& type, const std::string& otherwise) {
        const std::vector<std::string> words = WordsOf(type);
        const auto is_hidden = [&](const std::string& word) {
            const auto is_named = [&word](const Listed& listed) { return listed.name == word; };
            return IsOneOf(word, {"decltype", "auto", "lambda", "unnamed", "anonymous", "MoveNext", "Dispose"}) ||
                   IsOneOf(word, {draft_.state, draft_.current, draft_.self, draft_.inner, draft_.thrown}) ||
                   std::any_of(coroutine_.listed.begin(), coroutine_.listed.end(), is_named);
        };
        const bool usable =
            !type.empty() && EndsBeforeTheName(type) && std::none_of(words.begin(), words.end(), is_hidden);
        return usable ? type : Alias(name, otherwise);
    }

    std::string WrittenType(const std::string& name, Argument argument) {
        const std::string type = code_.TextOf(Unguarded(code_, argument));
        return InClass(name, type, type);
    }

    std::string DeclaredType(const Listed& listed) {
        const CXType type = clang_getCursorType(listed.variable);
        const CXType canonical = clang_getCanonicalType(type);
        const Node* declaration = draft_.program.NodeOf(listed.variable);
        const bool decays =
            listed.variable.kind == CXCursor_ParmDecl && (IsArray(canonical) || canonical.kind == CXType_FunctionProto);
        std::string spelling;
        if (declaration != nullptr && !decays) {
            bool deduced = false;
            const size_t name = code_.IndexAt(draft_.program.OffsetOf(listed.variable).value_or(0));
            const Node& first = *(declaration->kind == CXCursor_VarDecl ? declaration->parent : declaration);
            for (size_t at = code_.IndexAt(first.range.begin); at <= name; ++at) {
                deduced = deduced || code_.tokens[at].text == "auto" || code_.tokens[at].is_macro;
            }
            spelling = deduced ? NameAnywhere(canonical).value_or("") : Describe(type);
        }
        return InClass(listed.name, spelling, "decltype(" + listed.name + ")");
    }

    // Fields.

    void AddControls() {
        const size_t type_argument = coroutine_.begin->keyword == Keyword::BeginWith ? 1 : 0;
        yielded_ = WrittenType("yielded", coroutine_.begin->arguments[type_argument]);
        const bool is_plain = (IsScalar(coroutine_.yielded) ||
                               IsOneOf(ClassName(coroutine_.yielded), {"movenext::Yield", "std::basic_string"})) &&
                              clang_isConstQualifiedType(coroutine_.yielded) == 0;
        const std::string stored = is_plain ? yielded_ : Cat(Call("Current<"), yielded_, ">");
        fields_.push_back({"int", draft_.state, "0", "0 at first, n at yield n, else -1"});
        fields_.push_back({stored, draft_.current, "{}", ""});
        controls_type_ = Cat(Call("Controls<"), yielded_, is_plain ? "" : ", " + stored, ">");
        controls_ = {draft_.state, draft_.current};

        if (HasRegions()) fields_.push_back({"bool", draft_.disposing, "false", "resumed only in order to clean up"});
        if (HasRegions() && code_.has_exceptions) {
            fields_.push_back({Call("Thrown"), draft_.thrown, "{}", "what a child threw, to be thrown at the yield"});
            controls_.push_back("&" + draft_.thrown);
        }
        if (draft_.delegates) {
            fields_.push_back({Cat(Call("Inner<"), yielded_, ">"), draft_.inner, "{}",
                               "the library runs it to its end before the next MoveNext()"});
            controls_.resize(3, "nullptr");
            controls_.push_back("&" + draft_.inner);
        }
        if (!draft_.WaitsInHandlers()) return;
        fields_.push_back({"bool", draft_.leaving, "false", "the same, for a wait in a catch or finally block"});
        for (const Draft::Hidden& each : draft_.of_handlers) fields_.push_back({each.type, each.name, "{}", ""});
    }

    void AddSelf() {
        if (!coroutine_.listed_this) return;
        const Node* method = coroutine_.function;
        while (method->kind == CXCursor_LambdaExpr || (!method->IsFunction() && method->parent != nullptr)) {
            method = method->parent;
        }
        std::string type;
        if (method->IsFunction()) {
            type = Cat(clang_CXXMethod_isConst(method->cursor) != 0 ? "const " : "",
                       NameOf(clang_getCursorSemanticParent(method->cursor)), "*");
        }
        type = InClass(draft_.self, type, "decltype(" + draft_.this_outside + ")");
        const std::string field = draft_.self_is_captured ? draft_.Fresh(draft_.self) : draft_.self;
        AddToList("this", {type, field, draft_.this_outside, ""});
        listed_types_.back() = Cat(Call("This<"), type, ">");
        if (draft_.self_is_captured) prologue_ += Cat(type, " const ", draft_.self, " = ", field, ";\n");
    }

    void AddListed(const Listed& listed) {
        const Keyword kind = listed.use.keyword;
        const bool is_declared = kind == Keyword::None || kind == Keyword::Ref;
        const CXType canonical = clang_getCanonicalType(clang_getCursorType(listed.variable));
        const bool is_array = kind == Keyword::None && listed.variable.kind != CXCursor_ParmDecl && IsArray(canonical);
        const bool is_direct = kind != Keyword::Ref && kind != Keyword::Local && !is_array && !IsReference(canonical) &&
                               need_a_variable_.count(listed.name) == 0;
        const std::string type = is_declared ? DeclaredType(listed) : WrittenType(listed.name, listed.use.arguments[0]);

        Field field = {type, is_direct ? listed.name : draft_.Fresh(listed.name), "{}", ""};
        std::string variable = Cat("auto& ", listed.name, " = ", field.name);
        if (kind == Keyword::Ref) {
            field = {Cat(Call("Ref<"), type, ">"), field.name, Cat(Call("Refer("), listed.name, ")"), ""};
            variable = Cat("auto& ", listed.name, " = *", field.name, ".target");
        } else if (kind == Keyword::Local) {
            field.type = Cat(Call("Local<"), type, ">");
            prologue_ +=
                Cat("if (", draft_.state, " == 0) {\n::new (", field.name, ".Address()) ", type, "(",
                    draft_.rewriter.Render(code_.RangeOf(listed.use.Operand())), ");\n", field.name, ".Filled();\n}\n");
            variable += ".Get()";
        } else if (kind == Keyword::Slot) {
            field.type = Cat(Call("Slot<"), type, ">");
        } else if (is_array) {
            field = {Cat(Call("Array<"), type, ">"), field.name, Cat(Call("MoveArray("), listed.name, ")"), ""};
            variable = (clang_isConstQualifiedType(canonical) != 0 ? "const " : "") + variable + ".items";
        } else if (IsReference(canonical)) {
            field = {Cat(Call("Bare<"), type, ">"), field.name, listed.name, ""};
            variable = Cat("const auto& ", listed.name, " = ", field.name);
        } else {
            const std::string move = code_.has_std ? "std::move(" : Call("move(");
            field.first_value = IsScalar(canonical) ? listed.name : move + listed.name + ")";
        }
        if (!is_direct && used_.count(listed.name) != 0) {
            prologue_ += variable + ";\n";
            body_needs_braces_ = body_needs_braces_ || Declares(*coroutine_.body, listed.name);
        }
        AddToList(listed.name, std::move(field));
    }

    void AddToList(const std::string& name, Field field) {
        listed_types_.push_back(field.type);
        listed_names_ += Cat(", \"", name, "\", ", field.name);
        fields_.push_back(std::move(field));
    }

    // Methods.

    [[nodiscard]] std::string MoveNext(const std::string& cases) const {
        std::string body = draft_.rewriter.Render({coroutine_.begin->range.end, coroutine_.end->range.begin});
        body.erase(body.find_last_not_of(" \t\n") + 1);
        if (body_needs_braces_) body = "\n{" + body + "\n}";
        return Cat("bool MoveNext() {\n", prologue_, "switch (", draft_.state, ") {\n", MarkState(0, "case 0: break;"),
                   "\n", cases, "default: return false;\n}\n", draft_.state, " = -1;", body, "\n",
                   MarkState(kEnded, "return false;"), "\n}\n");
    }

    [[nodiscard]] std::string Dispose() const {
        const bool waits = draft_.WaitsInHandlers();
        std::string text = waits ? "// True if a finally block waits.\nbool Dispose() {\n" : "void Dispose() {\n";
        if (HasRegions()) {
            text += Cat("switch (", draft_.state, ") {\n");
            for (const int state : draft_.states_in_regions) text += Cat("case ", state, ":\n");
            text += Cat(draft_.disposing, waits ? " = " + draft_.leaving : "", " = true;\n", waits ? "return " : "",
                        "MoveNext();\n}\n");
        }
        return Cat(text, draft_.state, " = -1;\n", waits ? "return false;\n" : "", "}\n");
    }

    [[nodiscard]] std::string HandlerGlue() const {
        if (!draft_.WaitsInHandlers()) return "";
        const auto is_in = [this](const std::vector<int>& states) {
            std::vector<std::string> tests;
            tests.reserve(states.size());
            for (const int state : states) tests.push_back(Cat(draft_.state, " == ", state));
            return tests.empty() ? "false" : Join(tests, " || ");
        };
        return Cat(Call("Handler"), " movenext_handler() { return {", is_in(draft_.states_in_finally), ", ",
                   is_in(draft_.states_in_catch), ", ", draft_.disposing, "}; }\n");
    }

    std::string Glue() {
        std::vector<std::string> lines = {Cat(draft_.program.LineOf(coroutine_.range.begin))};
        for (const Node* yield : coroutine_.yields) {
            const auto state = static_cast<size_t>(yield->use->number);
            lines.resize(std::max(lines.size(), state + 1), "0");
            lines[state] = Cat(draft_.program.LineOf(yield->range.begin));
        }
        const std::string index = draft_.Fresh("n");
        const std::string out = draft_.Fresh("out");
        const std::string table = draft_.Fresh("lines");
        return Cat(
            "// The rest lets the library drive the class.\n", controls_type_, " movenext_controls() { return {",
            Join(controls_, ", "), "}; }\n", HandlerGlue(),  //
            Call("Types<"), Join(listed_types_, ", "), "> movenext_list(", Call("Field* "), out, ") { return ",
            Call("List("), out, listed_names_, "); }\n",  //
            "static ", Call("Origin"), " movenext_origin() { return {", StringLiteral(coroutine_.name), ", ",
            StringLiteral(draft_.program.File().Path()), "}; }\n",  //
            MayBeSaved() ? "static const char* movenext_signature() { return MOVENEXT_DETAIL_SIGNATURE; }\n" : "",
            "static long movenext_line(int ", index, " = 0) { static const long ", table, "[] = {", Join(lines, ", "),
            "}; return ", table, "[", index, "]; }\n");
    }

    // A feature that is not known to ignore them is told what the macros would tell it.
    [[nodiscard]] bool MayBeSaved() const {
        const std::vector<std::string> words = WordsOf(draft_.features);
        const auto ignores_them = [](const std::string& word) {
            return IsOneOf(word, {"", "movenext", "Bulk", "Inspectable", "Cloneable"});
        };
        return !std::all_of(words.begin(), words.end(), ignores_them);
    }

    std::string NotesForSaves(const std::string& name) {
        if (!MayBeSaved()) return "";
        std::string notes = "// What a save records of the body, so that a load can tell if it has changed.\n";
        const auto note = [&](int state, const std::string& scope, size_t offset, const std::string& literal) {
            const std::string type = draft_.Fresh(state != 0 ? Cat("Yield", state) : "Local");
            notes += Cat("struct ", type, " { static const char* Get() { return ", literal, "; } };\n", Call("Note<"),
                         name, ", ", state, ", ", Call("Scope<"), scope, ">, ", draft_.program.LineOf(offset), ", ",
                         type, ", ", draft_.features, ">();\n");
        };
        for (const Listed& listed : coroutine_.listed) {
            if (listed.use.keyword == Keyword::Local) note(0, "0", listed.offset, StringLiteral(listed.name));
        }
        for (const Node* yield : coroutine_.yields) {
            std::string regions;
            int enclosing_try = 0;
            for (const Node* around = yield->parent; around != coroutine_.body; around = around->parent) {
                if (around->use == nullptr) continue;
                regions.insert(0, Cat(", ", around->use->number));
                if (around->use->keyword == Keyword::Try) enclosing_try = std::max(enclosing_try, around->use->number);
            }
            const Use& use = *yield->use;
            const std::string operand = code_.TextOf(use.Operand());
            note(use.number, Cat(enclosing_try, regions), use.range.begin,
                 use.has_text
                     ? code_.TextOf(use.arguments[1])
                     : StringLiteral(use.keyword == Keyword::Yield ? operand : Cat("CO_YIELD_FROM(", operand, ")")));
        }
        Walk(*coroutine_.body, [&](const Node& node) {
            if (node.use == nullptr || !(node.use->IsUsing() || node.use->IsForeach())) return !node.IsFunction();
            const bool is_listed = node.use->keyword == Keyword::UsingIn || node.use->keyword == Keyword::ForeachIn;
            const std::string slot = is_listed             ? code_.TextOf(node.use->arguments[0])
                                     : node.use->IsUsing() ? "movenext_heap"
                                                           : "movenext_loops";
            notes += Cat(Call("NoteSlot<"), name, ", ", node.use->number, ", ", Call("HashOf("), StringLiteral(slot),
                         "), ", draft_.features, ">();\n");
            return true;
        });
        for (size_t i = 0; i < draft_.hidden.size(); ++i) {
            const Use& region = *draft_.hidden[i].region;
            const std::string type = draft_.Fresh(Cat("Region", region.number));
            notes += Cat("struct ", type, " { static const char* Get() { return ",
                         StringLiteral(code_.TextOf(region.Name())), "; } };\n", Call("NoteRegion<"), name, ", ",
                         region.number, ", ", i, ", ", type, ", ", draft_.features, ">();\n");
        }
        return notes;
    }

    [[nodiscard]] std::string WrapArguments() const {
        const bool has_hidden = draft_.delegates || !draft_.hidden.empty();
        const std::string has = has_hidden ? "kHiddenFields" : HasRegions() ? "kRegions" : "kPlain";
        if (draft_.features.empty()) return has == "kPlain" ? "" : Cat("<", Call(has), ">");
        return Cat("<", Call(has), ", ", draft_.features, ">");
    }

    Draft& draft_;
    const Code& code_;
    const Coroutine& coroutine_;
    std::set<std::string> used_;
    std::set<std::string> need_a_variable_ = {"MoveNext", "Dispose"};

    std::vector<Field> fields_;
    std::string aliases_;   // before the class
    std::string prologue_;  // before MoveNext()'s switch
    bool body_needs_braces_ = false;
    std::string yielded_;
    std::string controls_type_;
    std::vector<std::string> controls_;
    std::vector<std::string> listed_types_;
    std::string listed_names_;
};

}  // namespace

void WriteClass(Draft& draft) { ClassWriter(draft).Write(); }

}  // namespace lower
