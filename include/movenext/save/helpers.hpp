// Saving the ready-made routines, such as tweens: see machine/helper_feature.hpp.
#ifndef MOVENEXT_SAVE_HELPERS_HPP
#define MOVENEXT_SAVE_HELPERS_HPP

#include <movenext/machine/helper_feature.hpp>
#include <movenext/save/saveable.hpp>
#include <string>

namespace movenext {
namespace detail {

// How one of a helper's parts is spelled in its name, which is the same on every target.
template <class Method>
auto NameOfPart(Rank<2> /*method*/) -> decltype(Method::Name(), std::string()) {
    return ClassName<typename Method::Class>() + std::string(".") + Method::Name();
}
template <class Number, Require<is_arithmetic<Number>::value> = 0>
std::string NameOfPart(Rank<1> /*number*/) {
    return Codec<Number>::Kind();
}
template <class Other>
std::string NameOfPart(Rank<0> /*other*/) {
    return ClassName<Other>();
}

template <class... Types>
All<(Codec<Types>::kFlaw == Flaw::NoFlaw && (!Codec<Types>::kStartsEmpty || is_default_constructible<Types>::value))...>
CanSaveAll(TypeList<void, Types...> fields);

// The helper's fields are checked only when the file has ended, so a to_json may be declared below the call.
template <class Advice, class... Parts>
struct SaveableIfAble : MachineFeature {
    template <class MachineNode>
    static const void* FindForMachine(Extension extension) {
        return Find<MachineNode>(extension,
                                 decltype(detail::CanSaveAll(FieldTypes<typename MachineNode::P::Fields>()))());
    }

    static std::string Variant() {
        std::string text;
        for (const std::string& part : {NameOfPart<Parts>(Rank<2>())...}) text += (text.empty() ? "<" : ", ") + part;
        return text + '>';
    }

private:
    template <class MachineNode>
    static const void* Find(Extension extension, true_type /*able*/) {
        return Saveable::FindForMachine<MachineNode>(extension);
    }
    template <class MachineNode>
    static const void* Find(Extension extension, false_type /*able*/) {
        (void)&NotedRoutine<typename MachineNode::P::Fields>::kNote;
        return CloneableIfAble<Advice, Advice>::template FindForMachine<MachineNode>(extension);
    }
};

template <class Advice, class... Parts>
SaveableIfAble<Advice, Parts...> FeatureOf(Helper<Advice, Parts...> helper, Rank<2> saves);

template <class... Arguments>
struct VariantOf<Features<SaveableIfAble<Arguments...>>> {
    static std::string Get() { return SaveableIfAble<Arguments...>::Variant(); }
};

template <class... Arguments>
struct IsReadyMade<Features<SaveableIfAble<Arguments...>>> : true_type {};

// A helper has yields, and no regions.
template <class... Arguments>
struct Sites<Features<SaveableIfAble<Arguments...>>> {
    template <class Fields, int State, class TheScope, int Line, class Text>
    MOVENEXT_DETAIL_INLINE static void Note(const Site<Fields, State, TheScope, Line, Text>* /*site*/) {
        (void)&Noted<Site<Fields, State, TheScope, Line, Text>>::kNote;
    }
    MOVENEXT_DETAIL_INLINE static void Note(const void* /*field*/) {}
};

}  // namespace detail
}  // namespace movenext

#endif
