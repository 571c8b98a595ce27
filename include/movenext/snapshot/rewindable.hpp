// Rewindable: a Behaviour whose members and whose life are part of a snapshot.
#ifndef MOVENEXT_SNAPSHOT_REWINDABLE_HPP
#define MOVENEXT_SNAPSHOT_REWINDABLE_HPP

#include <memory>
#include <movenext/scheduler/owners/weak_ref.hpp>
#include <movenext/scheduler/waits/channel.hpp>
#include <vector>

namespace movenext {

// Derive from this in place of Behaviour, and list what changes:
//
//     template <class Keep>
//     void Members(Keep& keep) { keep("health", health); keep("target", target); }
//
// A restore then puts those back, removes the objects that were created since, and brings back those that were
// destroyed. So the destructor runs only when no snapshot holds the object any more: keep effects out of it.
class Rewindable : public Behaviour {};

namespace detail {

// Copies of variables, to be assigned back to them.
class VariableCopies {
public:
    template <class T>
    void Add(T& variable) {
        Add(variable, BoolConstant<std::is_trivially_copyable<T>::value>());
    }
    void Assign() const;

private:
    struct Copy {
        virtual ~Copy() = default;
        virtual void Assign() const = 0;
    };
    template <class T>
    struct CopyOf final : Copy {
        explicit CopyOf(T& its_variable) : variable(its_variable), value(its_variable) {}
        void Assign() const override { variable = value; }
        T& variable;
        const T value;
    };
    struct Span {
        char* begin;
        size_t size;
    };

    template <class T>
    void Add(T& variable, true_type /*bytes*/) {
        AddBytes(static_cast<char*>(RawAddressOf(variable)), sizeof variable);  // NOLINT(bugprone-sizeof-expression)
    }
    template <class T>
    void Add(T& variable, false_type /*bytes*/) {
        std::unique_ptr<Copy> copy(new CopyOf<T>(variable));
        others_.push_back(std::move(copy));
    }
    template <class T, size_t Count>
    void Add(T (&variables)[Count], false_type /*bytes*/) {
        for (T& each : variables) Add(each);
    }
    void AddBytes(char* begin, size_t size);

    std::vector<Span> spans_;
    std::vector<char> bytes_;
    std::vector<std::unique_ptr<Copy>> others_;
};

template <class T>
ChannelState& CopyableStateOf(Channel<T>& channel) {
    static_assert(is_copy_constructible<T>::value,
                  "a snapshot copies the items of this Channel, and they are move-only");
    ChannelState& state = *NotNull(Access::Inside(channel).Make(nullptr));
    state.copy_item = CopyItemOf<T>;
    return state;
}

// What Members() is given.
class MemberVisitor {
public:
    // An event or a channel, by its address.
    struct Signal {
        void* member;
        void (*end)(void* member);  // does what its destruction would
    };

    // One makes copies, and the other lists the signals.
    MemberVisitor(VariableCopies& copies, Core& core) : copies_(&copies), core_(&core) {}
    explicit MemberVisitor(std::vector<Signal>& found) : signals_(&found) {}

    template <class T>
    void operator()(const char* /*name*/, T& member) const {
        using Element = typename std::remove_all_extents<T>::type;
        static_assert(
            is_copy_constructible<Element>::value && std::is_copy_assignable<Element>::value,
            "a snapshot copies each member that Members() lists, and assigns it back: this one is const or move-only");
        if (copies_ != nullptr) copies_->Add(member);
    }
    void operator()(const char* /*name*/, Event& event) const { Visit(Access::Inside(event)); }
    template <class T>
    void operator()(const char* /*name*/, ValueEvent<T>& event) const {
        Visit(Access::Inside(event));
    }
    template <class T>
    void operator()(const char* /*name*/, Channel<T>& channel) const {
        if (signals_ != nullptr)
            return signals_->push_back({&channel, [](void* member) { static_cast<Channel<T>*>(member)->Close(); }});
        CopyableStateOf(channel).Enlist(*core_);
    }

private:
    void Visit(EventState& event) const {
        if (signals_ == nullptr) return;
        signals_->push_back({&event, [](void* member) { static_cast<EventState*>(member)->WakeAll(); }});
    }

    VariableCopies* copies_ = nullptr;
    Core* core_ = nullptr;
    std::vector<Signal>* signals_ = nullptr;
};

template <class T>
using ListsMembers = decltype(declval<T&>().Members(declval<MemberVisitor&>()));

template <class T, Require<is_base_of<Rewindable, T>::value> = 0>
void NoteClass(BehaviourGuard<T>* object, Rank<1> /*rank*/) {
    static_assert(Has<ListsMembers, T>::value,
                  "a Rewindable lists what changes in a public `template <class Keep> void Members(Keep& keep)`");
    Access::Inside<Owner>(*object).visit_members = [](void* address, MemberVisitor& visitor) {
        static_cast<T*>(static_cast<BehaviourGuard<T>*>(address))->Members(visitor);
    };
}

}  // namespace detail
}  // namespace movenext

#endif
