// The coroutines of one file. Every range here is in the code's text.
#ifndef MOVENEXT_LOWER_PROGRAM_HPP
#define MOVENEXT_LOWER_PROGRAM_HPP

#include "sketch.hpp"

namespace lower {

// The parts of a class that are no state have these numbers.
constexpr int kEnded = -1;
constexpr int kWholeClass = -2;
constexpr int kDisposeMethod = -3;
constexpr int kFirstBreak = -4;  // each further CO_BREAK is one lower
inline int NumberOfHandler(size_t offset) { return -100000 - static_cast<int>(offset); }

// An entry of CO_BEGIN's list, other than `this`.
struct Listed {
    std::string name;
    size_t offset = 0;
    Use use;                                    // its keyword is None for a bare name
    CXCursor variable = clang_getNullCursor();  // above CO_BEGIN, for a bare name or a CO_REF
};

struct Coroutine {
    // Visits the body and the arguments of each CO_LOCAL, with the coroutines inside them.
    void WalkCode(const std::function<bool(const Node&)>& visit) const;

    [[nodiscard]] bool IsStep() const { return begin->keyword == Keyword::BeginStep; }

    std::string name;  // as __func__ has it
    Range range;       // from CO_BEGIN to CO_END
    const Use* begin = nullptr;
    const Use* end = nullptr;
    const Coroutine* outer = nullptr;
    const Node* function = nullptr;
    const Node* start = nullptr;  // a statement that stands just before CO_BEGIN
    const Node* body = nullptr;
    std::vector<const Node*> local_arguments;
    std::vector<Listed> listed;
    std::optional<size_t> listed_this;
    CXType yielded = {};
    std::vector<const Node*> yields;  // in order
    std::vector<const Node*> breaks;  // each CO_BREAK
    std::map<std::string, const Node*> labels;
};

class Program {
public:
    // Lowering edits `this`, members and jumps, so it needs more of the user's macros written out.
    // Fixing reads bodies that are written as in C#, and so may not compile. Checking also reads Resumables.
    enum class Purpose : std::uint8_t { Reading, Checking, Lowering, Fixing };

    Program(const Command& command, const SourceFile& file, const Unit& original, Purpose purpose);
    // Several files of one translation unit, which share each parse.
    static std::deque<Program> ReadAll(const Command& command, const std::deque<SourceFile>& files,
                                       const Unit& original, Purpose purpose);

    [[nodiscard]] const SourceFile& File() const { return file_; }
    [[nodiscard]] bool IsNatural() const { return natural_.has_value(); }
    // Errors that remain when the bodies are read as plain code, each with its place in the user's file.
    static std::vector<std::string> OtherErrors(const std::deque<Program>& all);

    [[nodiscard]] const Code& GetCode() const { return reading_->code; }
    [[nodiscard]] const Node& Root() const { return reading_->tree.front(); }
    [[nodiscard]] const std::deque<Coroutine>& Coroutines() const { return reading_->coroutines; }
    // The innermost, or null.
    [[nodiscard]] const Coroutine* CoroutineAt(size_t offset) const;

    [[nodiscard]] size_t OffsetInFile(size_t offset) const { return GetCode().text.Earlier({offset, offset}).begin; }
    [[nodiscard]] size_t LineOf(size_t offset) const { return file_.LineOf(OffsetInFile(offset)); }
    [[nodiscard]] std::string Diagnostic(size_t offset, const std::string& severity, const std::string& text) const {
        return file_.Diagnostic(OffsetInFile(offset), severity, text);
    }
    // Where a declaration has its name, if that is in this file.
    [[nodiscard]] std::optional<size_t> OffsetOf(CXCursor declaration) const;
    [[nodiscard]] const Node* NodeOf(CXCursor variable) const;

    // The expressions of a macro's operand.
    [[nodiscard]] std::vector<const Node*> OperandOf(const Node& statement) const;

    // The nodes in a coroutine that stand for `this`, written or implied, and the coroutines inside that list it.
    [[nodiscard]] std::vector<const Node*> UsesOfThis(const Coroutine& coroutine) const;

private:
    Program(const SourceFile& file, Purpose purpose);

    struct Reading {
        Reading(Code its_code, const std::optional<NaturalForm>& natural)
            : code(std::move(its_code)), sketch(code, natural) {}

        Code code;
        Sketch sketch;
        std::optional<Unit> unit;
        std::deque<Node> tree;
        std::deque<Coroutine> coroutines;
        std::map<size_t, const Node*> variables;
    };

    [[nodiscard]] std::map<std::string, size_t> MacrosInLists(const Code& code) const;
    [[nodiscard]] std::map<std::string, size_t> MacrosInBodies() const;
    static void Read(const Command& command, const std::vector<Program*>& all, const Unit& original);
    void MakeSketch(const Unit& original);
    bool WriteOut(const std::map<std::string, size_t>& macros);
    bool FindValuedReturns(const Unit& unit);
    [[nodiscard]] std::optional<size_t> OffsetInCode(const CompileError& error) const;
    [[nodiscard]] const Unit& GetUnit() const { return *reading_->unit; }  // NOLINT(bugprone-unchecked-optional-access)
    void PairBeginsAndEnds();
    void ReadSketch();
    void ReadList(Coroutine& coroutine) const;
    void ReadBody(Coroutine& coroutine, const Node& frame);
    [[noreturn]] void CannotRead(size_t offset, const std::string& cause) const;

    const SourceFile& file_;
    Purpose purpose_;
    std::set<std::string> written_out_;  // the user's macros that are in the way
    std::optional<NaturalForm> natural_;
    std::unique_ptr<Reading> reading_;
};

}  // namespace lower

#endif
