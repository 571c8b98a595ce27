// A machine as text: Inspect() prints one, and a TraceRecorder writes the same parts.
#ifndef MOVENEXT_INSPECT_MACHINE_TEXT_HPP
#define MOVENEXT_INSPECT_MACHINE_TEXT_HPP

#include <movenext/inspect/value_text.hpp>
#include <movenext/machine/driver.hpp>
#include <movenext/reflect/visit.hpp>
#include <movenext/regions/foreach.hpp>
#include <movenext/scheduler/step_observer.hpp>
#include <movenext/sequences/enumerable.hpp>

#include <string>
#include <vector>

namespace movenext {
namespace detail {

// A visitor of fields that keeps each one's name and value.
class FieldTexts : public std::vector<std::pair<const char*, std::string>> {
public:
    template <class Field>
    void operator()(const char* name, const Field& field) {
        if (*name != '\0') emplace_back(name, ValueText::Of(field));  // a lowered class has some with no name
    }
    template <class T>
    void operator()(const char* /*name*/, const ThisField<T>& /*field*/) {}
};

template <class T>
std::string TextOfValue(const T* value, ForObserver /*tag*/) {
    return ValueText::Of(*value);
}

// A machine at one moment, as text.
struct MachineText {
    Origin origin;
    int state;
    std::string current;  // empty when there is none
    bool has_fields;
    FieldTexts fields;

    // Fibonacci state=1 current=3 {count=6, i=3}
    std::string Line() const {
        std::string line = std::string(origin.name) + " state=" + ValueText::Of(state);
        if (!current.empty()) line += " current=" + current;
        if (!has_fields) return line;
        const char* separator = "";
        line += " {";
        for (const auto& field : fields) {
            line.append(Exchange(separator, ", ")).append(field.first) += "=" + field.second;
        }
        return line + "}";
    }
};

// A machine's text without the fields. A finished machine's `current` is left out, since it may point at a field that
// is gone.
template <class T>
MachineText TextOfHead(Head<T>& head, Origin origin) {
    const bool has_current = head.state != kFinished && head.state != kMovedFrom && head.current.Readable();
    return {origin, head.state, has_current ? ValueText::Of(head.current.Get()) : "", false, {}};
}

inline bool FieldsAreAlive(int state) { return state >= 0 || state == kRunning; }

template <class T>
struct InspectFunctions {
    static constexpr Extension kExtension = ExtensionNamed("Inspect");
    void (*list)(Node<T>* node, FieldTexts& fields);  // only while the fields are alive
};

}  // namespace detail

// A feature for CO_BEGIN_WITH: Inspect() shows the fields behind an Enumerator, and a TraceRecorder sees each step.
struct Inspectable : detail::MachineFeature {
    // For the library, which asks each feature what it can do with a machine.
    template <class MachineNode>
    MOVENEXT_DETAIL_PER_MODULE static const void* FindForMachine(detail::Extension extension) {
        using T = typename MachineNode::T;
        static const detail::InspectFunctions<T> functions = {List<MachineNode, T>};
        return detail::Offer(functions, extension);
    }

private:
    template <class MachineNode, class T>
    static void List(detail::Node<T>* node, detail::FieldTexts& fields) {
        detail::FieldsOf<typename MachineNode::Fields>(static_cast<MachineNode*>(node)->GetFields()).Visit(fields);
    }
};

// `Fibonacci state=1 current=3 {count=6, i=3}`, for a machine held as a value.
template <class P>
std::string Inspect(const detail::Machine<P>& machine) {
    auto& engine = detail::Access::Inside(const_cast<detail::Machine<P>&>(machine));
    detail::MachineText text = detail::TextOfHead<typename P::T>(engine, P::Fields::movenext_origin());
    text.has_fields = detail::FieldsAreAlive(engine.state);
    if (text.has_fields) detail::FieldsOf<typename P::Fields>(engine.GetFields()).Visit(text.fields);
    return text.Line();
}

// The same for an Enumerator or an InplaceEnumerator. The fields are shown if its producer is Inspectable.
template <class Derived, class T>
std::string Inspect(const detail::Erased<Derived, T>& enumerator) {
    if (!enumerator) return "<empty>";
    detail::Node<T>* node = detail::Access::Inside(static_cast<const Derived&>(enumerator)).Get();
    detail::MachineText text = detail::TextOfHead<T>(*node, detail::OriginOf(*node));
    const auto* functions = node->template Find<detail::InspectFunctions<T>>();
    text.has_fields = functions != nullptr && detail::FieldsAreAlive(node->state);
    if (text.has_fields) functions->list(node, text.fields);
    return text.Line();
}

}  // namespace movenext

#endif
