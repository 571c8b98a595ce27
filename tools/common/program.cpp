#include "program.hpp"

#include <algorithm>
#include <utility>

#include "statements.hpp"

namespace lower {
namespace {

// libclang shows no node for the `this` that a bare member implies.
bool ImpliesThis(const Node& node) {
    const auto is_object = [&node](const Node* child) {
        return child->IsExpression() && child->range.begin == node.range.begin;
    };
    return node.kind == CXCursor_MemberRefExpr && std::none_of(node.children.begin(), node.children.end(), is_object);
}

int FirstLiteralBelow(CXCursor cursor) {
    if (cursor.kind == CXCursor_IntegerLiteral) return static_cast<int>(ConstantOf(cursor).value_or(0));
    int value = 0;
    ForEachChild(cursor, [&value](CXCursor child) { value = std::max(value, FirstLiteralBelow(child)); });
    return value;
}

std::vector<CXCursor> NamedBelow(const Node& node) {
    std::vector<CXCursor> named;
    Walk(node, [&named](const Node& below) {
        if (below.kind == CXCursor_DeclRefExpr || below.kind == CXCursor_MemberRefExpr)
            named.push_back(below.Referenced());
        return true;
    });
    return named;
}

// The sketch of a body is no machine, so clang says these where the library would have said more.
std::string WithCure(const std::string& message) {
    const auto has = [&message](const char* words) { return message.find(words) != std::string::npos; };
    if (has("from returned value of type 'Machine<"))
        return "CO_BEGIN has another yield type than the function: a Routine has Yield, and a Task<T> has Returns<T>";
    if (!has("MoveNextYielded") || !has("Yield'")) return message;
    return message +
           ": a routine yields nullptr, a wait such as WaitForSeconds(1), a Coroutine, or a call of a routine";
}

}  // namespace

void Coroutine::WalkCode(const std::function<bool(const Node&)>& visit) const {
    for (const Node* argument : local_arguments) Walk(*argument, visit);
    Walk(*body, visit);
}

Program::Program(const SourceFile& file, Purpose purpose) : file_(file), purpose_(purpose) {
    if (purpose == Purpose::Fixing) natural_.emplace();
}

Program::Program(const Command& command, const SourceFile& file, const Unit& original, Purpose purpose)
    : Program(file, purpose) {
    Read(command, {this}, original);
}

std::deque<Program> Program::ReadAll(const Command& command, const std::deque<SourceFile>& files, const Unit& original,
                                     Purpose purpose) {
    std::deque<Program> programs;
    std::vector<Program*> all;
    all.reserve(files.size());
    for (const SourceFile& file : files) all.push_back(&programs.emplace_back(Program(file, purpose)));
    Read(command, all, original);
    return programs;
}

// A parse may show that a sketch must change: at a `return`, or for a macro that is in the way.
void Program::Read(const Command& command, const std::vector<Program*>& all, const Unit& original) {
    for (bool again = true; std::exchange(again, false);) {
        Overlay sketches;
        for (Program* each : all) {
            each->MakeSketch(original.About(each->file_.Path()));
            sketches[each->file_.Path()] = each->reading_->sketch.text.Text();
        }
        const Unit unit(command, sketches, Unit::Depth::Bodies);
        for (Program* each : all)
            again = each->FindValuedReturns(each->reading_->unit.emplace(unit.About(each->file_.Path()))) || again;
        if (again) continue;
        for (Program* each : all) {
            each->reading_->tree = ReadTree(each->GetUnit());
            each->PairBeginsAndEnds();
            each->ReadSketch();
            again = each->WriteOut(each->MacrosInBodies()) || again;
        }
    }
}

// Writing out one macro may uncover another.
void Program::MakeSketch(const Unit& original) {
    Code code;
    do {
        code = ReadCode(original, file_, written_out_, purpose_ == Purpose::Checking);
    } while (WriteOut(MacrosInLists(code)));
    reading_ = std::make_unique<Reading>(std::move(code), natural_);
}

// False if there are none.
bool Program::WriteOut(const std::map<std::string, size_t>& macros) {
    if (macros.empty()) return false;
    if (natural_) natural_->valued_returns.clear();
    const size_t before = written_out_.size();
    for (const auto& macro : macros) written_out_.insert(macro.first);
    if (written_out_.size() > before) return true;
    const auto& [name, offset] = *macros.begin();
    throw Stop(file_.Diagnostic(offset, "error", Cat("cannot see through the macro ", name, "; write it out")));
}

std::map<std::string, size_t> Program::MacrosInLists(const Code& code) const {
    std::map<std::string, size_t> macros;
    for (size_t at = 0; at < code.tokens.size(); ++at) {
        if (code.tokens[at].keyword != Keyword::Begin && code.tokens[at].keyword != Keyword::BeginWith) continue;
        const Use begin = UseAt(code, at);
        if (!begin.Begins()) continue;
        for (const Argument entry : ListOf(begin)) {
            const Token& first = code.tokens[entry.first];
            if (first.is_macro && first.keyword == Keyword::None) {
                macros.emplace(first.text, code.text.Earlier(first.range).begin);
            }
        }
    }
    return macros;
}

std::map<std::string, size_t> Program::MacrosInBodies() const {
    std::map<std::string, size_t> macros;
    const auto note = [&](const Node& node) {
        const Token& token = GetCode().TokenAt(node.range.begin);
        if (token.is_macro && token.keyword == Keyword::None)
            macros.emplace(token.text, OffsetInFile(node.range.begin));
    };
    for (const Coroutine& coroutine : Coroutines()) {
        Walk(*coroutine.body, [&](const Node& node) {
            if (node.kind == CXCursor_DeclRefExpr && node.Name() == "movenext_context") note(node);
            if (purpose_ == Purpose::Lowering && IsJump(node) && Jump(coroutine, node).regions_left > 0) note(node);
            return true;
        });
        if (purpose_ != Purpose::Lowering) continue;
        for (const Node* use : UsesOfThis(coroutine)) {
            note(*use);
            for (const Node* around = use; coroutine.range.Has(around->range.begin); around = around->parent) {
                if (around->kind == CXCursor_LambdaExpr) note(*around);
            }
        }
    }
    return macros;
}

// Only clang's errors tell a body's `return` from that of a lambda inside it. True if there are new ones.
bool Program::FindValuedReturns(const Unit& unit) {
    if (!natural_) return false;
    const size_t before = natural_->valued_returns.size();
    for (const CompileError& error : unit.Errors()) {
        const std::optional<size_t> offset = OffsetInCode(error);
        const bool is_return = error.message.find("should not return a value") != std::string::npos ||
                               error.message.find("must not return a value") != std::string::npos;
        if (offset && is_return && GetCode().TokenAt(*offset).text == "return")
            natural_->valued_returns.insert(*offset);
    }
    return natural_->valued_returns.size() != before;
}

std::optional<size_t> Program::OffsetInCode(const CompileError& error) const {
    if (!error.offset) return std::nullopt;
    return reading_->sketch.text.Earlier({*error.offset, *error.offset}).begin;
}

std::vector<std::string> Program::OtherErrors(const std::deque<Program>& all) {
    std::vector<std::string> lines;
    for (const Program& program : all) {
        const std::vector<CompileError> errors = program.GetUnit().Errors();
        for (size_t i = 0; i < errors.size(); ++i) {
            if (i == lines.size()) lines.push_back(errors[i].printed);
            if (const auto offset = program.OffsetInCode(errors[i]))
                lines[i] = program.Diagnostic(*offset, "error", WithCure(errors[i].message));
        }
    }
    return lines;
}

void Program::PairBeginsAndEnds() {
    std::vector<Coroutine*> open;
    for (const Use& use : reading_->sketch.uses) {
        if (use.keyword == Keyword::BeginStep && purpose_ != Purpose::Checking) {
            CannotRead(use.range.begin, "a macro hides its CO_BEGIN_STEP");
        } else if (use.Begins()) {
            Coroutine& coroutine = reading_->coroutines.emplace_back();
            coroutine.begin = &use;
            coroutine.range = use.range;
            coroutine.outer = open.empty() ? nullptr : open.back();
            open.push_back(&coroutine);
        } else if (open.empty() || use.keyword == Keyword::None) {
            CannotRead(use.range.begin, "this macro's CO_BEGIN or its arguments are not written out in this file");
        } else if (use.keyword == Keyword::End) {
            open.back()->end = &use;
            open.back()->range.end = use.range.end;
            open.pop_back();
        }
    }
    if (!open.empty()) CannotRead(open.back()->range.begin, "its CO_END is not in this file");
}

void Program::ReadSketch() {
    Sketch& sketch = reading_->sketch;
    const std::vector<CompileError> errors = GetUnit().Errors();
    std::vector<std::string> lines;
    bool is_in_a_body = false;
    for (const CompileError& error : errors) {
        const std::optional<size_t> offset = OffsetInCode(error);
        lines.push_back(offset ? Diagnostic(*offset, "error", WithCure(error.message)) : error.printed);
        if (!offset || CoroutineAt(*offset) == nullptr) continue;
        if (!natural_) CannotRead(*offset, WithCure(error.message));
        is_in_a_body = true;
    }
    if (is_in_a_body) throw Stop(Join(lines, "\n"));
    std::map<const Use*, std::vector<const Node*>> blocks_of_begin;
    for (Node& node : reading_->tree) {
        const auto statement = sketch.statements.find(node.range.begin);
        const auto counter = sketch.counters.find(node.range.begin);
        if (statement != sketch.statements.end() && clang_isStatement(node.kind) != 0) {
            if (statement->second->Begins()) {
                blocks_of_begin[statement->second].push_back(&node);
            } else {
                node.use = statement->second;
            }
            sketch.statements.erase(statement);
        } else if (counter != sketch.counters.end() && node.kind == CXCursor_IntegerLiteral) {
            counter->second->number = FirstLiteralBelow(node.cursor);
        }
        node.range = sketch.text.Earlier(node.range);
        if (node.kind == CXCursor_VarDecl || node.kind == CXCursor_ParmDecl) {
            if (const auto offset = OffsetOf(node.cursor)) reading_->variables.emplace(*offset, &node);
        }
    }
    if (!sketch.statements.empty()) {
        if (natural_ && !errors.empty()) throw Stop(Join(lines, "\n"));  // clang drops what uses a wrong declaration
        CannotRead(sketch.statements.begin()->second->range.begin, "libclang does not show this statement");
    }
    for (Coroutine& coroutine : reading_->coroutines) {
        const std::vector<const Node*>& blocks = blocks_of_begin.at(coroutine.begin);
        coroutine.start = blocks.front();
        ReadBody(coroutine, *blocks.back());
        ReadList(coroutine);
    }
}

void Program::ReadBody(Coroutine& coroutine, const Node& frame) {
    coroutine.function = coroutine.start;
    while (!coroutine.function->IsFunction()) coroutine.function = coroutine.function->parent;
    coroutine.name = coroutine.function->kind == CXCursor_LambdaExpr ? "operator()" : coroutine.function->Name();
    coroutine.yielded = frame.children[1]->children[0]->Type();
    coroutine.body = frame.children[2];
    const int base = FirstLiteralBelow(NamedBelow(*frame.children[0]).at(0));
    Walk(*coroutine.body, [&](const Node& node) {
        if (node.kind == CXCursor_DeclRefExpr && node.Name() == "movenext_context" && !OffsetOf(node.cursor)) {
            CannotRead(coroutine.range.begin, "part of its body is in another file");
        }
        if (node.kind == CXCursor_LabelStmt) coroutine.labels[node.Name()] = &node;
        if (node.use != nullptr) const_cast<Use*>(node.use)->number -= base;
        if (node.use != nullptr && node.use->Yields()) coroutine.yields.push_back(&node);
        if (node.use != nullptr && node.use->keyword == Keyword::Break) {
            const_cast<Use*>(node.use)->number = kFirstBreak - static_cast<int>(coroutine.breaks.size());
            coroutine.breaks.push_back(&node);
        }
        return !node.IsFunction();
    });
}

void Program::ReadList(Coroutine& coroutine) const {
    const Code& code = GetCode();
    const std::vector<CXCursor> variables = NamedBelow(*coroutine.start);
    const Node* lambda = coroutine.body;
    while (lambda->kind != CXCursor_LambdaExpr) lambda = lambda->parent;
    size_t taken = 0;
    for (const Argument entry : ListOf(*coroutine.begin)) {
        const Token& first = code.tokens[entry.first];
        if (first.text == "this") {
            coroutine.listed_this = first.range.begin;
            continue;
        }
        Listed& listed = coroutine.listed.emplace_back();
        listed.offset = first.range.begin;
        listed.name = VariableTaken(code, entry);
        if (first.keyword != Keyword::None) listed.use = UseAt(code, entry.first);
        if (!listed.name.empty()) {
            listed.variable = variables.at(taken++);
            continue;
        }
        listed.name = code.TextOf(listed.use.Name());
        if (listed.use.keyword != Keyword::Local) continue;
        for (const Node* argument : ExpressionsIn(*lambda, code.RangeOf(listed.use.Operand()))) {
            coroutine.local_arguments.push_back(argument);
        }
    }
}

void Program::CannotRead(size_t offset, const std::string& cause) const {
    throw Stop(Diagnostic(offset, "error", "cannot read this coroutine: " + cause));
}

const Coroutine* Program::CoroutineAt(size_t offset) const {
    const auto later = std::partition_point(Coroutines().begin(), Coroutines().end(),
                                            [offset](const Coroutine& each) { return each.range.begin <= offset; });
    const Coroutine* found = later == Coroutines().begin() ? nullptr : &*std::prev(later);
    while (found != nullptr && !found->range.Has(offset)) found = found->outer;
    return found;
}

std::optional<size_t> Program::OffsetOf(CXCursor declaration) const {
    const std::optional<size_t> offset = GetUnit().OffsetOf(clang_getCursorLocation(declaration));
    if (!offset) return std::nullopt;
    return reading_->sketch.text.Earlier({*offset, *offset}).begin;
}

const Node* Program::NodeOf(CXCursor variable) const {
    const auto found = reading_->variables.find(OffsetOf(variable).value_or(std::string::npos));
    return found != reading_->variables.end() && found->second->Name() == NameOf(variable) ? found->second : nullptr;
}

std::vector<const Node*> Program::OperandOf(const Node& statement) const {
    return ExpressionsIn(statement, GetCode().RangeOf(statement.use->Operand()));
}

std::vector<const Node*> Program::UsesOfThis(const Coroutine& coroutine) const {
    std::vector<const Node*> uses;
    if (!coroutine.listed_this && !natural_) return uses;
    coroutine.WalkCode([&](const Node& node) {
        const Coroutine* owner = CoroutineAt(node.range.begin);
        if (owner != &coroutine && !natural_) {
            if (owner != nullptr && owner->listed_this && &node == owner->start) uses.push_back(&node);
            return false;
        }
        if (node.kind == CXCursor_CXXThisExpr || ImpliesThis(node)) uses.push_back(&node);
        if (node.kind == CXCursor_LambdaExpr) {
            for (size_t at = GetCode().IndexAt(node.range.begin); GetCode().tokens[at].text != "]"; ++at) {
                if (GetCode().tokens[at].range.begin >= node.range.end) break;
                if (GetCode().tokens[at].text == "this") uses.push_back(&node);
            }
        }
        return !node.IsClass();
    });
    return uses;
}

}  // namespace lower
