// What events and channels, the two kinds of signal, have in common.
#ifndef MOVENEXT_SCHEDULER_WAITS_SIGNAL_HPP
#define MOVENEXT_SCHEDULER_WAITS_SIGNAL_HPP

#include <movenext/scheduler/step_observer.hpp>
#include <movenext/scheduler/waits/race.hpp>

namespace movenext {
namespace detail {

// A raise of an event, or an item of a channel, on its way to a routine.
struct Item : ListLink, Attachment {
    virtual void MoveTo(void* /*variable*/) {}
    virtual bool CanCopy() const { return true; }
    virtual Item* Copy() const = 0;  // null when there is no memory

    uint64_t order = 0;  // a raise's number among all the raises that its scheduler has seen
#if !MOVENEXT_FREESTANDING
    virtual std::string Text() const { return {}; }

    StepObserver::Author author = StepObserver::kUnseen;
#endif

protected:
    ~Item() = default;
};

// A raise that has no value.
struct EmptyItem final : Item {
    Item* Copy() const override { return New<EmptyItem>(); }
    void Destroy() noexcept override { Delete(this); }
};

template <class T, bool Copyable>
struct ItemOf final : Item {
    using Value = T;

    template <class From>
    ItemOf(From&& from, Rank<0> /*not_a_copy*/) : value(static_cast<From&&>(from)) {}

    template <class From>
    static Item* Make(From&& from) {
        return New<ItemOf>(static_cast<From&&>(from), Rank<0>());
    }
    static T& In(const Item& item) { return const_cast<T&>(static_cast<const ItemOf&>(item).value); }

    void MoveTo(void* variable) override { *static_cast<T*>(variable) = detail::move(value); }
    bool CanCopy() const override { return Copyable; }
    Item* Copy() const override { return CopyOf(value, BoolConstant<Copyable>()); }
#if !MOVENEXT_FREESTANDING
    std::string Text() const override { return TextOfValue(detail::AddressOf(value), ForObserver()); }
#endif
    void Destroy() noexcept override { Delete(this); }

    T value;

private:
    static Item* CopyOf(const T& original, true_type /*copyable*/) { return Make(original); }
    static Item* CopyOf(const T& /*original*/, false_type /*copyable*/) { return nullptr; }
};

// A class that holds a vector of move-only things claims to be copyable, and fails to compile if it is copied. So this
// is true only where a copy is sure to compile.
template <class T, class = void>
struct SurelyCopyable : BoolConstant<std::is_nothrow_copy_constructible<T>::value> {};
template <class T>
struct SurelyCopyable<T,
                      decltype(void(declval<typename T::allocator_type*>()), void(declval<typename T::value_type*>()))>
    : BoolConstant<std::is_copy_constructible<T>::value && SurelyCopyable<typename T::value_type>::value> {};

template <class T>
using RaiseOf = ItemOf<T, true>;
template <class T>
using ChannelItemOf = ItemOf<T, !MOVENEXT_FREESTANDING && SurelyCopyable<T>::value>;

// A list that owns its items.
struct Items : List<Item> {
    ~Items() { Clear(); }

    void Clear() {
        while (Item* item = PopFront()) item->Destroy();
    }
};

// When an owner is deleted, a CO_REF to one of its signals is pointed at a stand-in, which lives as long as the
// coroutine's record. So the routine still sees the last raise or item, and then an event that is destroyed or a
// channel that is closed.
template <class Signal>
struct StandInOf final : StandIn {
    void Destroy() noexcept override { Delete(this); }
    Signal signal;
};

// Null when there is no memory.
template <class Signal>
Signal* NewStandIn(StandIn*& list) {
    auto* const made = New<StandInOf<Signal>>();
    if (made == nullptr) return nullptr;
    made->next = Exchange<StandIn*>(list, made);
    return &made->signal;
}

}  // namespace detail
}  // namespace movenext

#endif
