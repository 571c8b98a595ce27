// How the compiled code reaches the machines of one Saveable function.
#ifndef MOVENEXT_SAVE_FUNCTIONS_HPP
#define MOVENEXT_SAVE_FUNCTIONS_HPP

#include <movenext/save/sites.hpp>
#include <movenext/save/writer.hpp>
#include <movenext/scheduler/yield.hpp>

namespace movenext {
namespace detail {

// The parts of one machine. A part that the machine lacks is null.
struct MachineParts {
    int16_t* state;
    int16_t* open_try;
    int16_t* inner_regions;
    HeapScope** scopes;
    void** loop_rooms;
    SuspendedHandlers* handlers;
    Request* request;  // its `current`, if it is a routine
    void* chain;       // a Node<T>**
};

// The wrapper that Into() or Discard() makes of a Task.
struct TaskParts {
    void* inner;
    void* destination;
    bool* stopped;
};

struct TaskType {
    Wanted (*result)();
    TaskParts (*parts)(Node<Yield>* wrapper);
    Node<Yield>* (*wrap)(void* inner, void* destination);  // takes `inner` over
    const FieldType* pending_result_type;  // of the result while finally blocks wait; null if it is not saveable
    void* (*pending_result)(void* inner);
    bool (*has_pending_result)(void* inner);
};

// Each `void*` is a Node<T>*, and these functions know T.
struct NodeType {
    TypeId (*yield_type)();
    std::string (*current_kind)();
    void* (*parent)(void* node);
    void (*push)(void* top, void* node);  // onto a Node<T>**
    void* (*top)(void* chain);
    void (*destroy)(void* node);
    FindFunctions find;
    Json (*write_current)(void* node, Writer& writer);
    void (*read_current)(void* node, const Json& saved, Reader& reader);
};

// What stands in for a hoisted local that is out of scope, or that a patch has added. A load gives such a local an
// empty value.
Json AbsentValue();
bool IsAbsent(const Json& value);

// What gives a machine's fields their first values.
class FirstFields {
public:
    virtual const Json& Next(const char* name) = 0;

    Reader& reader;

protected:
    explicit FirstFields(Reader& its_reader) : reader(its_reader) {}
    ~FirstFields() = default;
};

struct SaveFunctions {
    static constexpr Extension kExtension = ExtensionNamed("Save");
    static constexpr Extension kForWrapper = ExtensionNamed("SaveWrapper");

    const NodeType* node;
    const TaskType* task;  // null unless it is a Task
    Origin (*origin)();
    const char* (*signature)();
    TypeId (*class_of_this)();  // void if it does not list `this`
    const char* (*class_name)();
    std::string (*variant)();
    const Note<SiteFacts>*& (*first_site)();
    const FieldType* const* fields;
    size_t field_count;
    void* (*make)();  // a finished machine
    void (*build)(void* node, FirstFields& first);
    MachineParts (*parts)(void* node, FieldEntry* room_for_fields);
};

}  // namespace detail
}  // namespace movenext

#endif
