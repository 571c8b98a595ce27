// A hand-written enumerator behind the type-erased interface.
#ifndef MOVENEXT_DETAIL_ADAPTER_NODE_HPP
#define MOVENEXT_DETAIL_ADAPTER_NODE_HPP

#include <movenext/detail/node.hpp>

namespace movenext {
namespace detail {

// An enumerator is anything with MoveNext() and Current(), or a pointer of any kind to one.
template <class Source>
auto Pointee(Source& source, Rank<1> /*rank*/) -> decltype(source.MoveNext(), source.Current(), (source)) {
    return source;
}
template <class Source>
auto Pointee(Source& source, Rank<0> /*rank*/) -> decltype(source->MoveNext(), source->Current(), *source) {
    if (!source) Refuse(Cause::Empty);
    return *source;
}

template <class Source>
using ElementOf = decltype(detail::Pointee(declval<Source&>(), Rank<1>()).Current());

template <class Source>
auto DisposeIfAble(Source& source, Rank<1> /*rank*/) -> decltype(source.MoveNext(), source.Dispose(), void()) {
    source.Dispose();
}
template <class Source>
void DisposeIfAble(Source& /*source*/, Rank<0> /*rank*/) {}

template <class Source>
auto ResetIfAble(Source& source, Rank<1> /*rank*/) -> decltype(source.Reset(), void()) {
    source.Reset();
}
template <class Source>
void ResetIfAble(Source& /*source*/, Rank<0> /*rank*/) {
    Refuse(Cause::ResetUnsupported);
}

template <class T>
struct ResetFunctions {
    static constexpr Service kService = Service::Reset;
    void (*reset)(Node<T>* node);
};

// Reads Current() once for each step, and calls Dispose() once, when it is disposed or destroyed.
template <class T, class Source, class Home>
class AdapterNode final : public Node<T> {
    static_assert(!is_reference<T>::value ||
                      (is_lvalue_reference<ElementOf<Source>>::value &&
                       is_convertible<Unreferenced<ElementOf<Source>>*, Unreferenced<T>*>::value),
                  "Current() gives a temporary, so an enumerator of references to it would dangle");

public:
    explicit AdapterNode(Source source) : source_(detail::move(source)) { this->table = &kTable; }
    AdapterNode(const AdapterNode& other) : AdapterNode(other.source_) {}
    // NOLINTNEXTLINE(*-noexcept-move-*): it refuses a started enumerator
    AdapterNode(AdapterNode&& other) : AdapterNode(detail::move(other.Unstarted())) { other.disposed_ = true; }

    ~AdapterNode() {
        if (this->state == kRunning) Fatal(Cause::DestroyedWhileRunning);
        MOVENEXT_DETAIL_TRY {
            Dispose();
        } MOVENEXT_DETAIL_CATCH_ALL {
            Fatal(Cause::ThrowInDestructor);
        }
    }

private:
    Source& Unstarted() {
        if (this->state != kUnstarted) Refuse(Cause::MovedAfterStart);
        return source_;
    }

    template <class Held>
    static auto IsNull(Held& held, Rank<1> /*rank*/) -> decltype(held->MoveNext(), bool()) {
        return !held;
    }
    static bool IsNull(Source& /*held*/, Rank<0> /*rank*/) { return false; }

    void Dispose() {
        this->state = kFinished;
        this->current.FieldsAreGone();
        if (Exchange(disposed_, true) || IsNull(source_, Rank<1>())) return;
        DisposeIfAble(detail::Pointee(source_, Rank<1>()), Rank<1>());
    }

    // An element that the source owns is moved out only if it cannot be copied.
    template <class Element>
    void Read(Element&& element) {
        using Passed = If<is_reference<T>::value || is_convertible<Element&&, T>::value, Element&&, Bare<Element>&&>;
        Output<T>{this, false, nullptr, nullptr}.Put(static_cast<Passed>(element));
    }

    static bool OnMoveNext(Node<T>* node) {
        if (node->state < 0) return RequireFinished(node->state), false;
        struct Running {
            Node<T>* node;
            int16_t state_after;
            ~Running() { node->state = state_after; }
        } running = {node, kFinished};
        node->state = kRunning;
        auto* self = static_cast<AdapterNode*>(node);
        auto& source = detail::Pointee(self->source_, Rank<1>());
        if (!source.MoveNext()) return node->current.FieldsAreGone(), false;
        self->Read(source.Current());
        running.state_after = 1;
        return true;
    }

    // Whoever enters this way is done with the node when it ends, so that disposes it too.
    static Outcome OnEnter(Node<T>* node, Entry& entry, Node<T>** /*chain*/) {
        if (node->state == kRunning) Refuse(Cause::Running);
        MOVENEXT_DETAIL_TRY {
            if (!entry.Unwinds() && OnMoveNext(node)) return Outcome::Yielded;
        } MOVENEXT_DETAIL_CATCH_ALL {
            entry.failure.Catch();
        }
        static_cast<AdapterNode*>(node)->Dispose();
        return Outcome::Ended;
    }

    static void OnReset(Node<T>* node) {
        if (node->state == kRunning) Refuse(Cause::Running);
        auto* self = static_cast<AdapterNode*>(node);
        ResetIfAble(detail::Pointee(self->source_, Rank<1>()), Rank<1>());
        self->state = kUnstarted;
        self->disposed_ = false;
    }

    static void OnDestroy(Node<T>* node) { Home::Destroy(static_cast<AdapterNode*>(node)); }
    static Origin OnOrigin() { return {"IEnumerator", nullptr}; }
    static const void* OnFind(Service service) {
        static const ResetFunctions<T> functions = {OnReset};
        return service == Service::Reset ? &functions : nullptr;
    }

    static const Table<T> kTable;

    bool disposed_ = false;
    Source source_;
};

template <class T, class Source, class Home>
const Table<T> AdapterNode<T, Source, Home>::kTable = {OnMoveNext, OnEnter, OnDestroy, OnOrigin, OnFind};

}  // namespace detail
}  // namespace movenext

#endif
