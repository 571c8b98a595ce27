// The fields that --fix adds to a coroutine: their names, and their declarations above CO_BEGIN.
#ifndef MOVENEXT_LOWER_FIELDS_HPP
#define MOVENEXT_LOWER_FIELDS_HPP

#include "check/survey.hpp"
#include "patch.hpp"

namespace lower {

class Fields {
public:
    struct Field {
        std::string type;
        std::string name;
        std::string rest;  // of the declaration, such as " = 0" or "[4] = {}"
        size_t busy_until;
    };

    Fields(const Program& program, const Coroutine& coroutine, Reader reader);

    // Call this for each local that will be a field, before the first Add(). Any other local keeps its name to itself.
    void Release(const Node& variable) { locals_[variable.Name()].erase(&variable); }
    // Whether some other local has a field's name. A person is given another name instead.
    [[nodiscard]] bool AreShadowed() const { return are_shadowed_; }

    // The local's own name, if that hides nothing. Locals of one name and type share a field, unless their scopes meet.
    std::string Add(const Node& variable, Range scope, const std::string& type, const std::string& rest);

    // A save knows a region's object only by its slot, and firmware may have no allocator.
    [[nodiscard]] bool NeedSlots() const { return need_slots_; }
    std::string AddSlot(const std::string& stem, const std::string& type);
    [[nodiscard]] const std::vector<std::string>& Slots() const { return slots_; }

    // A name that the function does not have.
    std::string Fresh(const std::string& stem);

    [[nodiscard]] const std::vector<Field>& All() const { return fields_; }

private:
    std::set<std::string> words_;                          // every name in the function
    std::set<std::string> outside_;                        // those that mean something outside the body, or a field
    std::map<std::string, std::set<const Node*>> locals_;  // the body's declarations
    std::multimap<std::string, size_t> by_local_;          // indices of fields
    std::vector<Field> fields_;
    std::vector<std::string> slots_;  // as entries of the list
    bool need_slots_;
    Reader reader_;
    bool are_shadowed_ = false;
};

// A type as a macro's argument, in parentheses if it has a comma.
std::string Guarded(const std::string& type);

}  // namespace lower

#endif
