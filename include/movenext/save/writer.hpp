// What a codec needs in order to write the parts of a save that are not plain values.
#ifndef MOVENEXT_SAVE_WRITER_HPP
#define MOVENEXT_SAVE_WRITER_HPP

#include <functional>
#include <movenext/save/target.hpp>
#include <movenext/scheduler/coroutine.hpp>

namespace movenext {
namespace detail {

struct SaveFunctions;
struct ValueType;

// Finds the SaveFunctions of a Node<T>, or of the Task inside it. Null if the routine is not Saveable.
using FindFunctions = const SaveFunctions* (*)(void* node, bool& wrapped, const char*& name, std::string& why_not);

// The Writer itself writes a value apart from any game, for this process only: a reference is then an address, and a
// handle or an enumerator is empty. GameWriter overrides it for a save.
class Writer {
public:
    // Counts one level of something, for as long as it lives.
    class Level {
    public:
        explicit Level(size_t& counter) : depth_(counter) {
            if (depth_ == kMaximumSaveDepth) RefusePastLimit(Cause::CannotSave, "256 levels of nesting");
            ++depth_;
        }
        Level(const Level&) = delete;
        Level& operator=(const Level&) = delete;
        ~Level() { --depth_; }

    private:
        size_t& depth_;
    };

    using ElementSink = std::function<void(const Document& element)>;

    Writer() = default;
    Writer(const Writer&) = delete;
    Writer& operator=(const Writer&) = delete;
    virtual ~Writer() = default;

    [[noreturn]] static void Refuse(const std::string& why) { RefuseWith(Cause::CannotSave, why); }

    // Refuses a large value before it is built.
    void Count(size_t values, size_t bytes) {
        values_ += values;
        bytes_ += bytes;
        if (values_ > kMaximumSaveValues) RefusePastLimit(Cause::CannotSave, "4,000,000 values");
        if (bytes_ > kMaximumSaveBytes) RefusePastLimit(Cause::CannotSave, "64 MiB");
    }

    template <class T>
    Json WritePointer(T* pointer) {
        return pointer != nullptr ? WriteReference(RawAddressOf(*pointer), Want<T>()) : Json();
    }

    virtual Json WriteReference(const void* address, const Wanted& wanted);
    virtual Json WriteHandle(const Coroutine& /*handle*/) { return {}; }
    virtual Json WriteEnumerator(void* /*node*/, FindFunctions /*find*/) { return {}; }
    // What a smart pointer leads to, which is of this type or a subclass. `holder` is null for a unique_ptr.
    virtual Json WritePointee(const WholeObject& whole, const ValueType& type, const std::shared_ptr<void>* holder);
    // For each shared_ptr, and with `holds` false for each weak_ptr.
    virtual void NoteHolder(const std::shared_ptr<void>& /*target*/, bool /*holds*/, bool /*is_const*/) {}
    // For an object with a Members(), which may have left something out.
    virtual void NoteObject(const void* /*object*/, size_t /*bytes*/) {}
    virtual void NoteChannel(const ChannelState& /*channel*/) {}
    // For a value whose parts are not known, and an equal copy of it.
    virtual void NoteOpaque(const void* /*value*/, const void* /*copy*/, size_t /*bytes*/) {}

    bool is_for_a_save = false;
    // If this is set, the next container gives its elements to it, and is itself written empty.
    const ElementSink* element_sink = nullptr;
    size_t depth = 0;
    // How many container keys or exceptions enclose the value that is being written.
    size_t key_depth = 0;
    std::vector<const char*> members;  // the names of the members that are being written, outermost first

private:
    size_t values_ = 0;
    size_t bytes_ = 0;
};

}  // namespace detail
}  // namespace movenext

#endif
