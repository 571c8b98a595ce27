// A hand-written enumerator behind the type-erased interface.
#ifndef MOVENEXT_SEQUENCES_ADAPTER_NODE_HPP
#define MOVENEXT_SEQUENCES_ADAPTER_NODE_HPP

#include <movenext/machine/node.hpp>
#include <movenext/regions/sources.hpp>

namespace movenext {
namespace detail {

template <class Source>
auto ResetIfAble(Source& source, Rank<1> /*rank*/) -> decltype(source.Reset(), void()) {
    source.Reset();
}
template <class Source>
void ResetIfAble(Source& /*source*/, Rank<0> /*rank*/) {
    Refuse(Cause::ResetUnsupported);
}

template <class Source>
auto StateIfAble(Source& source, Rank<1> /*rank*/) -> Require<is_same<decltype(source.State()), int>::value> {
    const int state = source.State();
    return state > 0 && state <= kLastState ? state : 1;
}
template <class Source>
int StateIfAble(Source& /*source*/, Rank<0> /*rank*/) {
    return 1;
}

template <class T>
struct ResetFunctions {
    static constexpr Extension kExtension = ExtensionNamed("Reset");
    void (*reset)(Node<T>* node);
};

// Reads Current() once for each step, and calls Dispose() once, when it is disposed or destroyed.
template <class T, class Source, class Storage>
class AdapterNode final : public Node<T> {
    static_assert(!is_reference<T>::value ||
                      (is_lvalue_reference<ElementOf<Source>>::value &&
                       is_convertible<Unreferenced<ElementOf<Source>>*, Unreferenced<T>*>::value),
                  "Current() gives a temporary, so an enumerator of references to it would dangle");

public:
    explicit AdapterNode(Source source) {
        ::new (At{RawAddressOf(source_)}) Source(detail::move(source));
        this->descriptor = &kDescriptor;
    }
    AdapterNode(const AdapterNode& other)
        : AdapterNode(static_cast<const Source&>(const_cast<AdapterNode&>(other).Unstarted(Cause::CopiedAfterStart))) {}
    // NOLINTNEXTLINE(*-noexcept-move-*): it refuses a started enumerator
    AdapterNode(AdapterNode&& other) : AdapterNode(detail::move(other.Unstarted(Cause::MovedAfterStart))) {
        other.disposed_ = true;
        other.state = kMovedFrom;
    }

    ~AdapterNode() {
        RequireIdle(this->state);
        MOVENEXT_DETAIL_TRY {
            Dispose();
            source_.value.~Source();
        } MOVENEXT_DETAIL_CATCH_ALL {
            Fatal(Cause::ThrowInDestructor);
        }
    }

    Source& Unstarted(Cause otherwise) {
        if (this->state != kUnstarted) Refuse(otherwise);
        return source_.value;
    }

private:
    auto Target() -> decltype(detail::Pointee(declval<Source&>(), Rank<1>())) {
        return detail::Pointee(source_.value, Rank<1>());
    }

    template <class Pointer>
    static auto IsNull(Pointer& held, Rank<1> /*rank*/) -> decltype(held->MoveNext(), bool()) {
        return !held;
    }
    static bool IsNull(Source& /*held*/, Rank<0> /*rank*/) { return false; }

    void Dispose() {
        struct FinishGuard {
            AdapterNode* node;
            ~FinishGuard() {
                node->current.ForgetReference();
                node->state = kFinished;
            }
        } guard = {this};
        this->state = kFinished;
        if (Exchange(disposed_, true) || IsNull(source_.value, Rank<1>())) return;
        DisposeIfAble(Target(), Rank<1>());
    }

    // An element that the source owns is moved out only if it cannot be copied.
    template <class Element>
    void Read(Element&& element) {
        using Passed = If<is_reference<T>::value || is_convertible<Element&&, T>::value, Element&&, Bare<Element>&&>;
        this->current.Put(static_cast<Passed>(element));
    }

    bool Step() {
        struct StateGuard {
            AdapterNode* node;
            int16_t state_after;
            ~StateGuard() { node->state = state_after; }
        } guard = {this, kFinished};
        this->state = kRunning;
        auto& source = Target();
        if (!source.MoveNext()) {
            this->current.ForgetReference();
            return false;
        }
        Read(source.Current());
        guard.state_after = static_cast<int16_t>(StateIfAble(source, Rank<1>()));
        return true;
    }

    static bool OnResume(Head<T>* head, Unwinding* /*unwinding*/) {
        auto* self = &static_cast<AdapterNode&>(*head);  // the gdb printers read its type from this name
        return head->state < 0 ? RequireFinished(head->state) : self->Step();
    }

    // A CO_YIELD_FROM disposes its source however that ends, as C#'s foreach does.
    static bool OnResumeAsChild(Head<T>* head, Unwinding* /*unwinding*/) {
        auto* node = static_cast<AdapterNode*>(head);
        if (node->state < 0) RequireFinished(node->state);
        ResumeReason reason;
        if (node->Enter(reason)) return true;
        node->Dispose();
        reason.failure.RethrowIfPending();
        return false;
    }

    static bool OnUnwind(Node<T>* node, ResumeReason& /*reason*/) {
        const int state = node->state;
        if (state == kRunning) Refuse(Cause::Running);
        static_cast<AdapterNode*>(node)->Dispose();
        return state < kMovedFrom && RequireFinished(state);
    }

    static void OnReset(Node<T>* node) {
        if (node->state < kFinished && node->state != kMovedFrom) RequireFinished(node->state);
        auto* self = static_cast<AdapterNode*>(node);
        ResetIfAble(self->Target(), Rank<1>());
        self->state = kUnstarted;
        self->disposed_ = false;
    }

    static void OnDestroy(Node<T>* node) {
        static_cast<AdapterNode*>(node)->~AdapterNode();
        Storage::template For<AdapterNode>::GiveBack(node);
    }

    static Origin OnOrigin() { return {"IEnumerator", nullptr}; }

    MOVENEXT_DETAIL_PER_MODULE static const void* OnFind(Extension extension) {
        static const ResetFunctions<T> functions = {OnReset};
        return Offer(functions, extension);
    }

    MOVENEXT_DETAIL_PER_MODULE static const Descriptor<T> kDescriptor;

    bool disposed_ = false;
    Manual<Source> source_;
};

template <class T, class Source, class Storage>
const Descriptor<T> AdapterNode<T, Source, Storage>::kDescriptor = {
    OnResume,        OnUnwind, OnDestroy, OnOrigin, OnFind,
    OnResumeAsChild, false,    false,     0,        MOVENEXT_DETAIL_IF_HOSTED(nullptr)};

}  // namespace detail
}  // namespace movenext

#endif
