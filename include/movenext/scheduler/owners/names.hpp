// Routines that are started and stopped by name, as with Unity's string overloads.
#ifndef MOVENEXT_SCHEDULER_OWNERS_NAMES_HPP
#define MOVENEXT_SCHEDULER_OWNERS_NAMES_HPP

#include <movenext/scheduler/core.hpp>

#if !MOVENEXT_FREESTANDING
#include <limits>
#include <movenext/support/type_id.hpp>
#include <string>

namespace movenext {
namespace detail {

// An argument may be given as any number where a number is wanted, and as any text where text is.
struct NamedArgument {
    TypeId type;
    void* value;
    const long double* number;
};

class NamedRoutine : public Attachment {
public:
    // Calls the factory. False if the argument, which is null when there is none, does not fit its parameter.
    virtual bool Make(const NamedArgument* argument, Routine& routine) = 0;

protected:
    ~NamedRoutine() = default;
};

template <class Factory, class... Parameter>
class NamedRoutineOf final : public NamedRoutine {
    static_assert(sizeof...(Parameter) <= 1, "a routine that is started by name takes one argument or none");
    static_assert(All<!is_reference<Parameter>::value...>::value,
                  "the argument of a start by name is a temporary: take it by value");

public:
    explicit NamedRoutineOf(Factory factory) : factory_(std::move(factory)) {}

private:
    void Destroy() noexcept override { Delete(this); }
    bool Make(const NamedArgument* argument, Routine& routine) override {
        return Call(argument, routine, TypeList<Parameter...>());
    }

    bool Call(const NamedArgument* argument, Routine& routine, TypeList<> /*parameters*/) {
        if (argument == nullptr) routine = factory_();
        return argument == nullptr;
    }
    template <class T>
    bool Call(const NamedArgument* argument, Routine& routine, TypeList<T> /*parameters*/) {
        if (argument == nullptr) return false;
        if (argument->type != TypeIdOf<T>()) return CallWithNumber<T>(argument->number, routine, is_arithmetic<T>());
        routine = factory_(std::move(*static_cast<T*>(argument->value)));
        return true;
    }

    // An integer parameter takes only a number that it holds exactly.
    template <class T>
    bool CallWithNumber(const long double* number, Routine& routine, true_type /*arithmetic*/) {
        using Limits = std::numeric_limits<T>;
        if (number == nullptr || !(*number >= (Limits::lowest)() && *number <= (Limits::max)())) return false;
        if (Limits::is_integer && static_cast<long double>(static_cast<T>(*number)) != *number) return false;
        routine = factory_(static_cast<T>(*number));
        return true;
    }
    template <class T>
    bool CallWithNumber(const long double* /*number*/, Routine& /*routine*/, false_type /*arithmetic*/) {
        return false;
    }

    Factory factory_;
};

template <class Factory, class Result, class... Parameter>
NamedRoutineOf<Factory, Parameter...>* NamedRoutineFor(Result (*)(Parameter...));
template <class Factory, class Result, class Class, class... Parameter>
NamedRoutineOf<Factory, Parameter...>* NamedRoutineFor(Result (Class::*)(Parameter...));
template <class Factory, class Result, class Class, class... Parameter>
NamedRoutineOf<Factory, Parameter...>* NamedRoutineFor(Result (Class::*)(Parameter...) const);

template <class Factory>
auto SignatureOf(Rank<1>) -> decltype(&Factory::operator());
template <class Factory>
Factory SignatureOf(Rank<0>);

void AddName(Group& group, const std::string& name, NamedRoutine& routine);  // takes ownership of `routine`
Coroutine StartByName(Group& group, const std::string& name, const NamedArgument* argument);
void StopByName(Group& group, const std::string& name);
// These two return null if there is no such name. They also find names that a rewind has left unregistered.
RoutineName* FindName(const Group& group, const std::string& name);
RoutineName* FirstName(const Group& group);

template <class Factory>
void RegisterName(Group& group, const std::string& name, Factory factory) {
    using Named = Bare<decltype(*NamedRoutineFor<Factory>(SignatureOf<Factory>(Rank<1>())))>;
    AddName(group, name, *NotNull(New<Named>(std::move(factory))));
}

template <class T>
Coroutine StartByName(Group& group, const std::string& name, T& value, false_type /*arithmetic*/) {
    const NamedArgument argument = {TypeIdOf<T>(), RawAddressOf(value), nullptr};
    return StartByName(group, name, &argument);
}
template <class T>
Coroutine StartByName(Group& group, const std::string& name, T& value, true_type /*arithmetic*/) {
    const auto number = static_cast<long double>(value);
    const NamedArgument argument = {TypeIdOf<T>(), &value, &number};
    return StartByName(group, name, &argument);
}

}  // namespace detail
}  // namespace movenext

#endif

#endif
