// A routine's outline: its yields and its fields. A save holds it, so that a load can tell what has changed.
#ifndef MOVENEXT_SAVE_OUTLINE_HPP
#define MOVENEXT_SAVE_OUTLINE_HPP

#include <map>
#include <movenext/save/functions.hpp>
#include <vector>

namespace movenext {
namespace detail {

struct Outline {
    struct YieldSite {
        bool IsDelegation() const;
        // For a message.
        std::string Describe() const { return Quoted(name.empty() ? text : name); }

        int state;
        int depth;
        int written_depth;  // without the regions of hoisted locals
        int enclosing_try;
        std::string text;        // without spaces
        std::string name;        // from CO_YIELD_AS, or empty
        const SiteFacts* facts;  // null in a saved outline
    };
    struct Field {
        std::string name;
        const FieldType* type;
        bool is_built_at_start;  // a CO_LOCAL of a class
    };

    struct Scope {
        const FieldType* type;
        const ScopeType* storage;  // null in a lowered class, which keeps the scope in a field without a name
        size_t field;              // the index of that field
    };

    // A local that the build has hoisted. These are positions in `yields`.
    struct Local {
        size_t first;       // the first yield at which the local is in scope
        size_t needed_end;  // from here on the body does not name it
        size_t kept_end;    // from here on nothing can use it
    };

    explicit Outline(const SaveFunctions& functions);
    explicit Outline(const Json& saved);
    Json Write() const;

    // Both give null if there is none.
    const YieldSite* AtState(int state) const;
    const YieldSite* Named(const std::string& name) const;
    bool HasTheYieldsOf(const Outline& other) const;
    // Whether a region around the yield keeps its object in this slot.
    bool UsesSlot(const YieldSite& yield, const std::string& slot) const;

    // These take a field, or the variable of a region. `yield` is null before the start.
    bool IsHoisted(const std::string& name) const;
    bool Needs(const YieldSite* yield, const std::string& name) const { return Spans(yield, name, &Local::needed_end); }
    bool MustSave(const YieldSite* yield, const std::string& name) const {
        return Spans(yield, name, &Local::kept_end);
    }

    std::string type;
    std::map<std::string, std::string> kinds;  // of the fields
    std::map<int, std::string> slots;          // by region
    std::vector<YieldSite> yields;             // by state
    std::vector<Field> fields;                 // in the order of the list; empty in a saved outline
    // By number: the regions without a slot that are around a yield. Each is in `kinds` and `slots` too, as if it had
    // one.
    std::map<int, Scope> scopes;
    std::multimap<std::string, Local> locals;  // a saved outline has only their names

private:
    bool Spans(const YieldSite* yield, const std::string& name, size_t Local::* end) const;
    void NameScopes(const std::map<int, const SiteFacts*>& noted, const SaveFunctions& functions);
};

// Whether this is the kind of a slot or a foreach.
bool IsSlotKind(const std::string& kind);
// A slot is saved as a list of none or one, and a foreach as null or an object.
inline bool IsFull(const Json& slot) { return slot.is_structured() && !slot.empty(); }
// What stands in for a value of this kind that has yet to be built.
Json EmptyValue(const std::string& kind);

// Without the spaces, which a formatter may change.
std::string WithoutSpaces(std::string text);

}  // namespace detail
}  // namespace movenext

#endif
