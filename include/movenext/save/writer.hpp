// What a codec needs in order to write the parts of a save that are not plain values: machines, references and handles.
#ifndef MOVENEXT_SAVE_WRITER_HPP
#define MOVENEXT_SAVE_WRITER_HPP

#include <movenext/save/functions.hpp>
#include <movenext/scheduler/coroutine.hpp>
#include <movenext/scheduler/request.hpp>

namespace movenext {
namespace detail {

// PathWriter is the one implementation. It is kept out of this header, which every user compiles.
class Writer : public Arena {
public:
    [[noreturn]] static void Refuse(const std::string& why) { RefuseWith(Cause::CannotSave, why); }

    // The machine's level stays on the path afterwards, since the machines that it waits for may refer to its fields.
    template <class T>
    Datum WriteNode(Node<T>& node) {
        const auto* functions = FindThroughWrapper<SaveFunctions>(node);
        if (functions == nullptr) RefuseRoutine(OriginOf(node), WhyNotOptedIn(node, "Saveable"));
        return WriteMachine(&node, *functions, node.template Find<SaveFunctions>() == nullptr);
    }

    // Outermost first.
    template <class T>
    Datum WriteStack(Node<T>* top) {
        size_t count = 0;
        for (Node<T>* node = top; node != nullptr; node = node->parent) ++count;
        const Datum saved = List(count);
        // Until its turn comes, each element holds the address of its node.
        for (; top != nullptr; top = top->parent) saved[--count] = Datum::Natural(reinterpret_cast<uintptr_t>(top));
        for (Datum& each : saved) {
            each = WriteNode(*reinterpret_cast<Node<T>*>(static_cast<uintptr_t>(each.Bits())));  // NOLINT(*-int-to-ptr)
        }
        return saved;
    }

    template <class T>
    Datum WritePointer(T* pointer) {
        return pointer != nullptr ? WriteReference(RawAddressOf(*pointer), Want<T>()) : Datum(nullptr);
    }

    virtual Datum WriteReference(const void* address, const Wanted& wanted) = 0;
    virtual Datum WriteHandle(const Coroutine& handle) = 0;
    // The wait in the `current` of `head`, if it is a plain one. The scheduler's own records hold the others.
    virtual Datum WriteRequest(const Request& request, const void* head) = 0;
    // Its state and, unless it has finished, its fields.
    virtual void WriteFields(SavedMachine& saved, int state, const FieldEntry* entries) = 0;
    virtual void NowAt(const KnownRoutine& routine, const char* part) = 0;
    // Around an enumerator in a field.
    virtual size_t BeginNested() = 0;
    virtual void EndNested(size_t nested) = 0;

protected:
    Writer() : Arena(Cause::CannotSave) {}
    ~Writer() = default;

private:
    virtual Datum WriteMachine(void* node, const SaveFunctions& functions, bool wrapped) = 0;
    [[noreturn]] void RefuseRoutine(Origin origin, const std::string& why);
};

}  // namespace detail
}  // namespace movenext

#endif
