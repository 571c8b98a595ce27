// The Saveable functions of a program, and their names in a save.
#ifndef MOVENEXT_SAVE_ROUTINES_HPP
#define MOVENEXT_SAVE_ROUTINES_HPP

#include "catalog.hpp"
#include "outline.hpp"

namespace movenext {
namespace detail {

class KnownRoutine {
public:
    KnownRoutine(const SaveFunctions& its_functions, long line);

    const Outline& GetOutline() const;
    // Its function, file and line, for a message.
    std::string Describe() const;
    // Whether `other` is the same source, compiled into another file or module.
    bool HasSameSourceAs(const KnownRoutine& other) const;

    const SaveFunctions& functions;
    std::string name;  // its class and function, unless the user has given it another
    bool named_by_user = false;
    std::string saved_name;  // the same, with its fields' kinds if that is needed; empty until RoutineTable::Of

private:
    long line_;
    mutable std::unique_ptr<Outline> outline_;
};

class RoutineTable {
public:
    explicit RoutineTable(const Catalog& catalog);

    // The routine, with its name in a save. This refuses a routine that cannot be told from another.
    const KnownRoutine& Of(const SaveFunctions& functions);
    // The routine that a save means, or null.
    const KnownRoutine* Find(const std::string& saved_name, const Outline& old) const;

    std::map<const SaveFunctions*, KnownRoutine> all;

private:
    KnownRoutine& Add(const SaveFunctions& functions, long line);

    const std::map<std::string, const SaveFunctions*>& given_;
    std::multimap<std::string, const KnownRoutine*> by_name_;  // under each name that it has
};

// "file:line", or as much of that as is known.
std::string DescribePlace(Origin origin, long line);

}  // namespace detail
}  // namespace movenext

#endif
