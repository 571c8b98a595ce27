// A variable of the user's, saved with the coroutines.
#ifndef MOVENEXT_DETAIL_SAVE_VARIABLE_HPP
#define MOVENEXT_DETAIL_SAVE_VARIABLE_HPP

#include <movenext/detail/save/waits.hpp>

namespace movenext {
namespace detail {

template <class T>
class Variable final : public StagedValue {
public:
    static Catalog::KnownVariable Known(T& variable) { return {TargetOf(variable), Codec<Value>::Kind(), Write, Read}; }

private:
    using Value = If<is_array<T>::value, ArrayField<T>, T>;

    Variable(T& variable, Value loaded) : variable_(variable), other_(std::move(loaded)) {}

    void Swap() override {
        using std::swap;
        T& other = other_;
        swap(variable_, other);
    }

    static Json Write(void* variable, Writer& writer) {
        return Codec<Value>::Write(*static_cast<T*>(variable), writer);
    }
    static std::unique_ptr<StagedValue> Read(void* variable, const Json& saved, Reader& reader) {
        return std::unique_ptr<StagedValue>(new Variable(*static_cast<T*>(variable), ReadValue<Value>(saved, reader)));
    }

    T& variable_;
    Value other_;
};

}  // namespace detail
}  // namespace movenext

#endif
