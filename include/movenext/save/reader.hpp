// What a codec needs in order to read the parts of a save that are not plain values.
#ifndef MOVENEXT_SAVE_READER_HPP
#define MOVENEXT_SAVE_READER_HPP

#include <movenext/clone/journal.hpp>
#include <movenext/save/target.hpp>
#include <movenext/scheduler/coroutine.hpp>

namespace movenext {
namespace detail {

struct HeldScale;
struct ValueType;

// GameReader is the one implementation. It is kept out of this header, which every user compiles.
class Reader {
public:
    using Step = void (*)(void* at, const Json& saved, Reader& reader);

    // While an InNewValue lives, what is read is a new value, and no part of the running game.
    class InNewValue {
    public:
        explicit InNewValue(Reader& reader) : reader_(reader), journal_(Exchange<Journal*>(reader.journal, nullptr)) {}
        InNewValue(const InNewValue&) = delete;
        InNewValue& operator=(const InNewValue&) = delete;
        ~InNewValue() { reader_.journal = journal_; }

    private:
        Reader& reader_;
        Journal* journal_;
    };

    // One object with a Members() that is being read.
    struct Object {
        const char* class_name;
        const Json& saved;
        const Json* as_added;
        size_t found;  // how many of its saved members have been asked for
    };

    Reader(const Reader&) = delete;
    Reader& operator=(const Reader&) = delete;

    template <class T>
    T& ReadTarget(const Json& saved) {
        void* const target = ReadReference(saved, Want<T>());
        if (target == nullptr) Refuse(Cause::SaveOutOfDate, "it refers to an object that has not been added");
        return *static_cast<T*>(target);
    }
    template <class T>
    T* ReadPointer(const Json& saved) {
        return saved.is_null() ? nullptr : static_cast<T*>(ReadReference(saved, Want<T>()));
    }

    // Null only for an address that a Writer wrote, if the address lies in nothing that has been added.
    virtual void* ReadReference(const Json& saved, const Wanted& wanted) = 0;
    // A container is read through these two, since its list may be packed. Each call of ElementOf may free the element
    // before, unless a deferred step needs that.
    virtual size_t CountOf(const Json& list) const = 0;
    virtual const Json& ElementOf(const Json& list, size_t index) = 0;

    virtual Coroutine ReadHandle(const Json& saved) const = 0;
    // A Node of that yield type, which the caller owns.
    virtual void* ReadEnumerator(const Json& saved, TypeId yield_type) = 0;
    // Defers `step` until the variables, or the field, that the value may refer into have been read.
    virtual void Defer(Step step, void* at, const Json& saved) = 0;

    // Completes a key, which is about to be moved, and so must not defer anything.
    virtual void ReadKey(void* key, const Json& saved, Step complete) = 0;

    // A new object of this type or a subclass. `wanted` is the type of the pointer, and the result points at that type.
    virtual std::shared_ptr<void> ReadShared(const Json& saved, const ValueType& type, const Wanted& wanted) = 0;
    virtual void ReadUnique(const Json& saved, const ValueType& type, const Wanted& wanted, void* pointer,
                            void (*reset)(void* pointer, void* target)) = 0;

    // Reads one member by `assign`, from the save or else from what stands in for that.
    virtual void ReadMember(Object& object, const char* name, void* member, Step assign) = 0;
    virtual void EndObject(const Object& object, const std::vector<const char*>& names) = 0;

    virtual void ReadChannel(ChannelState& channel, const Json& saved, const SignalType& type) = 0;
    virtual void Hold(HeldScale& held) = 0;
    // For a value of the running game whose parts are not known, and a copy of it.
    virtual void NoteOpaque(const void* value, const void* copy, size_t bytes) = 0;

    Journal* journal = nullptr;        // null unless what is being read is a part of the running game
    const Json* as_added = nullptr;    // the current variable's value when it was given to the registry
    bool is_declared = false;          // the value comes from a migration, and not from the file
    std::vector<const char*> members;  // the names of the members that are being read, outermost first

protected:
    Reader() = default;
    ~Reader() = default;
};

}  // namespace detail
}  // namespace movenext

#endif
