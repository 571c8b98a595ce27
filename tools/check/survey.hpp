// What stands between a coroutine that is written as in C# and one that compiles. --check reports it; --fix mends it.
#ifndef MOVENEXT_LOWER_SURVEY_HPP
#define MOVENEXT_LOWER_SURVEY_HPP

#include <unordered_map>

#include "common/program.hpp"

namespace lower {

// A "stop" is a yield or a region: a place that MoveNext() may have to jump to.
class Survey {
public:
    Survey(const Program& program, const Coroutine& coroutine);

    // A local that is in scope at a stop.
    struct Local {
        const Node* variable;
        const Node* scope;  // a block, or the statement whose head declares it
        const Node* stop;   // the first
    };
    // A statement that has to be a macro.
    struct Plain {
        const Node* statement;
        const Node* stop;  // the first in it; null for a label or a return
        std::string macro;
    };
    struct Entry {
        size_t offset;
        std::string name;
        std::string text;  // as the list should have it; empty if it should not
    };

    // Where the coroutine, or a lambda in it, names a variable.
    [[nodiscard]] const std::vector<const Node*>& UsesOf(const Node& variable) const;
    // The first stop in a range, or null.
    [[nodiscard]] const Node* StopIn(Range range) const;

    // Each is in the order of the file.
    std::vector<Local> crossing;
    std::vector<Plain> plain;
    std::vector<Entry> missing;  // from the list; the offset is that of the first use
    std::vector<Entry> wrong;    // in the list

private:
    void FindStatements(const Node& node, bool in_macro_switch);
    void NoteLocal(const Node& variable);
    void FindMissingNames();
    void FindWrongEntries();

    struct Hash {
        size_t operator()(CXCursor cursor) const { return clang_hashCursor(cursor); }
    };
    struct Equal {
        bool operator()(CXCursor a, CXCursor b) const { return clang_equalCursors(a, b) != 0; }
    };

    const Program& program_;
    const Coroutine& coroutine_;
    std::map<size_t, const Node*> stops_;
    std::unordered_map<CXCursor, std::vector<const Node*>, Hash, Equal> uses_;
};

// True if only the value of the variable is taken here, and not its address.
bool IsPlainRead(const Node& use);

}  // namespace lower

#endif
