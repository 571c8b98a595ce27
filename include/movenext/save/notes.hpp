// Facts that are noted when the program starts, since a save may be loaded before a body has ever run. The notes
// allocate nothing and are never destroyed, so they serve before and after main() too.
#ifndef MOVENEXT_SAVE_NOTES_HPP
#define MOVENEXT_SAVE_NOTES_HPP

#include <movenext/machine/node.hpp>
#include <movenext/support/type_id.hpp>

// Ahead of the user's own globals, whose constructors may load a game.
#if MOVENEXT_DETAIL_GNU
#define MOVENEXT_DETAIL_EARLY __attribute__((init_priority(101)))
#else
#define MOVENEXT_DETAIL_EARLY
#endif

namespace movenext {
namespace detail {

// Links itself into a list.
template <class Facts>
struct Note {
    Note(const Note*& first, const Facts& its_facts) noexcept : next(first), facts(its_facts) { first = this; }

    const Note* next;
    Facts facts;
};

struct SaveFunctions;

struct BodyFacts {
    Origin (*origin)();
    long (*line)();
    const SaveFunctions* functions;  // null for a routine that is not Saveable
};

struct ClassFacts {
    const char* (*name)();
    TypeId (*type)();
    bool lists_members;
};

struct EnumFacts {
    const char* (*name)();
    bool (*has_names)();
};

// What one module has: its coroutines, the Behaviours that it creates, and the enums that it saves.
struct ProgramNotes {
    const Note<BodyFacts>* bodies;
    const Note<ClassFacts>* classes;
    const Note<EnumFacts>* enums;
};

MOVENEXT_DETAIL_PER_MODULE inline ProgramNotes& ThisProgram() {
    static ProgramNotes program = {nullptr, nullptr, nullptr};
    return program;
}

}  // namespace detail
}  // namespace movenext

#endif
