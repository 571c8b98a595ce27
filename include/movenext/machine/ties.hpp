// What a machine refers to: its `this`, its CO_REFs, and those of the enumerators that it holds. The scheduler ties a
// routine to the owners that these lie in. Firmware has none of this.
#ifndef MOVENEXT_MACHINE_TIES_HPP
#define MOVENEXT_MACHINE_TIES_HPP

#include <movenext/machine/fields.hpp>
#include <movenext/machine/node.hpp>

namespace movenext {
namespace detail {

// The base of the scheduler's Owner.
struct OwnerBase {};

// Makes a substitute for a reference's destroyed target, and adds it to `list`. The scheduler specialises StandInFor
// for events and channels.
struct StandIn;
using MakeStandIn = void* (*)(void* target, StandIn*& list);
template <class T>
struct StandInFor {
    static constexpr MakeStandIn Maker() { return nullptr; }
};

struct Tie {
    void* field;  // which holds `address`
    uintptr_t address;
    size_t size;
    const OwnerBase* owner;  // null unless the target's type is an Owner
    MakeStandIn stand_in;
    bool is_this;
};

// An enumerator that a routine holds.
struct HeldEnumerator {
    void* enumerator;
    void (*dispose)(void* enumerator, ResumeReason& reason);
};

class TieVisitor {
public:
    virtual void See(const Tie& tie) = 0;

    HeldEnumerator held = {};  // what the ties belong to, if not to the routine itself
    uint64_t made_at = 0;      // when the routine was made, if it is unstarted

protected:
    ~TieVisitor() = default;
};

// Each type that a machine can refer through specialises this.
template <class T>
struct Ties {
    static constexpr bool kHasReference = false, kHasEnumerator = false;
    static void Visit(T& /*field*/, TieVisitor& /*visitor*/) {}
};

template <class T>
struct Ties<Slot<T>> : Ties<Bare<T>> {
    static void Visit(Slot<T>& slot, TieVisitor& visitor) {
        if (slot.Full()) Ties<Bare<T>>::Visit(const_cast<Bare<T>&>(slot.Get()), visitor);
    }
};

template <class T, size_t Size = sizeof(T)>
constexpr size_t SizeIfKnown(Rank<1> /*rank*/) {
    return Size;
}
template <class T>
constexpr size_t SizeIfKnown(Rank<0> /*rank*/) {
    return 1;
}
inline const OwnerBase* AsOwner(const OwnerBase* owner, true_type /*is_owner*/) { return owner; }
template <class T>
const OwnerBase* AsOwner(T* /*other*/, false_type /*is_owner*/) {
    return nullptr;
}

template <class T, bool IsThis>
struct TiesOfPointer {
    static constexpr bool kHasReference = true, kHasEnumerator = false;
    template <class Field>
    static void Visit(Field& field, TieVisitor& visitor) {
        visitor.See({&field, reinterpret_cast<uintptr_t>(field.target), SizeIfKnown<T>(Rank<1>()),
                     detail::AsOwner(field.target, BoolConstant<is_convertible<T*, const OwnerBase*>::value>()),
                     StandInFor<Bare<T>>::Maker(), IsThis});
    }
};
template <class T>
struct Ties<RefField<T>> : TiesOfPointer<T, false> {};
template <class T>
struct Ties<ThisField<T>> : TiesOfPointer<T, true> {};

template <class Types>
struct TiesOfFields;
template <class... Types>
struct TiesOfFields<TypeList<void, Types...>> {
    static constexpr bool kHasEnumerator = !All<!Ties<Types>::kHasEnumerator...>::value;
    static constexpr bool kAny = kHasEnumerator || !All<!Ties<Types>::kHasReference...>::value;

    // A running machine may be destroying its fields, so then only its references are read.
    template <class Fields>
    MOVENEXT_DETAIL_INLINE static void Visit(Fields& fields, int state, TieVisitor& visitor) {
        FieldEntry entries[sizeof...(Types) + 1];
        fields.movenext_list(entries);
        const FieldEntry* entry = entries;
        const int in_order[] = {0, (VisitOne<Types>(entry++->address, state, visitor), 0)...};
        (void)in_order, (void)entry, (void)state, (void)visitor;
    }

private:
    template <class T>
    MOVENEXT_DETAIL_INLINE static void VisitOne(void* field, int state, TieVisitor& visitor) {
        if (Ties<T>::kHasEnumerator ? state >= 0 : Ties<T>::kHasReference)
            Ties<T>::Visit(*static_cast<T*>(field), visitor);
    }
};

#if !MOVENEXT_FREESTANDING

// One routine or enumerator, without the children of its CO_YIELD_FROM.
template <class T>
void VisitTies(Node<T>& node, TieVisitor& visitor) {
    const bool has_fields = node.state >= 0 || node.state == kRunning;
    if (has_fields && node.descriptor->visit_ties != nullptr) node.descriptor->visit_ties(&node, visitor);
}

// While this lives, visited ties belong to an enumerator that the routine holds.
class HeldEnumeratorScope {
public:
    HeldEnumeratorScope(TieVisitor& visitor, HeldEnumerator held) : visitor_(visitor), outer_(visitor.held) {
        if (outer_.enumerator == nullptr) visitor.held = held;
    }
    HeldEnumeratorScope(const HeldEnumeratorScope&) = delete;
    HeldEnumeratorScope& operator=(const HeldEnumeratorScope&) = delete;
    ~HeldEnumeratorScope() { visitor_.held = outer_; }

private:
    TieVisitor& visitor_;
    HeldEnumerator outer_;
};

template <class T>
void VisitChain(Node<T>** chain, TieVisitor& visitor) {
    for (Node<T>* child = chain != nullptr ? *chain : nullptr; child != nullptr; child = child->parent) {
        detail::VisitTies(*child, visitor);
    }
}

// For the classes that own a node. An unstarted routine is left out, since it is checked when it begins.
template <class Holder, class T>
struct TiesOfNode {
    static constexpr bool kHasReference = false, kHasEnumerator = true;
    static void Visit(Holder& holder, TieVisitor& visitor) {
        if (Access::Inside(holder).IsEmpty()) return;
        Node<T>& node = *Access::Inside(holder).Get();
        if (YieldTraits<T>::kIsRoutine && node.state == kUnstarted) return;
        const HeldEnumeratorScope scope(visitor, {&node, Dispose});
        detail::VisitTies(node, visitor);
        detail::VisitChain(ChainOf(node), visitor);
    }
    static void Dispose(void* node, ResumeReason& reason) { static_cast<Node<T>*>(node)->Enter(reason); }
};

#else

template <class Holder, class T>
struct TiesOfNode {
    static constexpr bool kHasReference = false, kHasEnumerator = false;
};

#endif

}  // namespace detail
}  // namespace movenext

#endif
