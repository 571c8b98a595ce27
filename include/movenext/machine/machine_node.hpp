// A generated machine behind the type-erased interface, and its descriptor.
#ifndef MOVENEXT_MACHINE_MACHINE_NODE_HPP
#define MOVENEXT_MACHINE_MACHINE_NODE_HPP

#include <movenext/machine/value.hpp>

namespace movenext {
namespace detail {

// Most machines have nothing to destroy, so they all share these two functions.
template <class T>
bool UnwindTrivially(Node<T>* node, ResumeReason& /*reason*/) {
    if (node->state < 0) return RequireFinished(node->state);
    node->current.ForgetReference();
    node->state = kFinished;
    return false;
}
template <class T, class AnyMemory>
void DestroyTrivially(Node<T>* node) {
    RequireIdle(node->state);
    node->~Node();
    AnyMemory::GiveBack(node);
}

// All machines with regions share these two, since their Step does whatever depends on the body.
template <class T, class Driver>
bool UnwindRegions(Node<T>* node, ResumeReason& reason) {
    return Driver::template UnwindWith<T>(*node, node->descriptor->resume_as_child, reason);
}
template <class T, class Driver, class AnyFrame, class AnyMemory>
void DestroyRegions(Node<T>* node) {
    if (node->state >= 0) {
        Driver::template EndWith<Driver>(*static_cast<AnyFrame*>(node), node->descriptor->resume_as_child);
    }
    DestroyTrivially<T, AnyMemory>(node);
}

// For machines whose fields hold no references.
template <class T, class AnyFrame>
void VisitScopesOf(Node<T>* node, TieVisitor& visitor) {
    if (node->state > 0) static_cast<AnyFrame*>(node)->VisitScopes(visitor);
}

// `Storage::For<Node>` takes back the memory of a node.
template <class TheProgram, class Storage>
struct MOVENEXT_DETAIL_DEBUGGABLE MachineNode final : Engine<Node<typename TheProgram::T>, TheProgram> {
    using P = TheProgram;
    using T = typename P::T;
    using ItsFrame = Frame<Node<T>, T, P::kMarks, P::kSlots>;
    static constexpr bool kFieldsRefer = !MOVENEXT_FREESTANDING && TiesOfFields<FieldTypes<typename P::Fields>>::kAny;

    MOVENEXT_DETAIL_INLINE MachineNode() { this->descriptor = &kDescriptor; }
    MOVENEXT_DETAIL_INLINE explicit MachineNode(Machine<P>&& machine) {
        this->descriptor = &kDescriptor;
        this->MoveFrom(Access::Inside(machine));
        NoteType(static_cast<P*>(nullptr));
        if (kFieldsRefer) YieldTraits<T>::NoteMade(static_cast<Head<T>*>(this));
    }
    explicit MachineNode(const Machine<P>& machine) : MachineNode() { this->CopyFrom(Access::Inside(machine)); }
    // NOLINTNEXTLINE(*-noexcept-move-*): it refuses a started machine
    MachineNode(MachineNode&& other) : MachineNode() { this->MoveFrom(other); }
    MachineNode(const MachineNode& other) : MachineNode() { this->CopyFrom(other); }

    static bool Unwind(Node<T>* node, ResumeReason& reason) {
        return PlainDriver::Unwind(*static_cast<MachineNode*>(node), reason);
    }
    static void Destroy(Node<T>* node) {
        auto* self = static_cast<MachineNode*>(node);
        self->TearDown();
        self->~MachineNode();
        Storage::template For<MachineNode>::GiveBack(self);
    }

    MOVENEXT_DETAIL_PER_MODULE static const void* Find(Extension extension) {
        return P::Features::template FindForMachine<MachineNode>(extension);
    }

    static void VisitTiesOf(Node<T>* node, TieVisitor& visitor) { static_cast<MachineNode*>(node)->VisitTies(visitor); }

    // Only the chosen overload is compiled.
    using VisitFunction = void (*)(Node<T>*, TieVisitor&);
    static constexpr VisitFunction Visitor(true_type /*fields_refer*/) { return VisitTiesOf; }
    static constexpr VisitFunction Visitor(false_type /*fields_refer*/) {
        return (P::kMarks & (kHasLoops | kHasUsing)) != 0 ? &VisitScopesOf<T, ItsFrame> : nullptr;
    }
    static constexpr uint16_t Size() { return sizeof(MachineNode) < 0xFFFF ? sizeof(MachineNode) & 0xFFFFU : 0xFFFF; }

    using Driver = typename MachineNode::Driver;
    static constexpr Descriptor<T> Describe(PlainDriver* /*driver*/, true_type /*ends_trivially*/, FindExtension find) {
        return {PlainDriver::Step<Node<T>, P>,
                UnwindTrivially<T>,
                DestroyTrivially<T, typename Storage::template For<MachineNode>>,
                P::Fields::movenext_origin,
                find,
                PlainDriver::Step<Node<T>, P>,
                false,
                false,
                Size(),
                MOVENEXT_DETAIL_IF_HOSTED(Visitor(BoolConstant<kFieldsRefer>()))};
    }
    static constexpr Descriptor<T> Describe(PlainDriver* /*driver*/, false_type /*ends_trivially*/,
                                            FindExtension find) {
        return {PlainDriver::Step<Node<T>, P>,
                Unwind,
                Destroy,
                P::Fields::movenext_origin,
                find,
                PlainDriver::Step<Node<T>, P>,
                false,
                false,
                Size(),
                MOVENEXT_DETAIL_IF_HOSTED(Visitor(BoolConstant<kFieldsRefer>()))};
    }
    static constexpr Descriptor<T> Describe(void* /*driver*/, false_type /*ends_trivially*/, FindExtension find) {
        return {Driver::template ResumeOfNode<T>(Driver::template StepOf<Node<T>, P>()),
                UnwindRegions<T, Driver>,
                DestroyRegions<T, Driver, ItsFrame, typename Storage::template For<MachineNode>>,
                P::Fields::movenext_origin,
                find,
                Driver::template StepOf<Node<T>, P>(),
                (P::kMarks & kDelegates) != 0,
                (P::kMarks & kWaitsInHandler) != 0,
                Size(),
                MOVENEXT_DETAIL_IF_HOSTED(Visitor(BoolConstant<kFieldsRefer>()))};
    }
    static constexpr FindExtension Finder(true_type /*has_extensions*/) { return Find; }
    static constexpr FindExtension Finder(false_type /*has_extensions*/) { return nullptr; }

    MOVENEXT_DETAIL_PER_MODULE static const Descriptor<T> kDescriptor;
};

template <class P, class Storage>
const Descriptor<typename P::T> MachineNode<P, Storage>::kDescriptor =
    Describe(static_cast<Driver*>(nullptr), BoolConstant<MachineNode::kEndsTrivially>(),
             Finder(BoolConstant<P::Features::kCount != 0>()));

}  // namespace detail
}  // namespace movenext

#endif
