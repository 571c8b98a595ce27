// Codecs for what refers to a value or owns it: references, pointers and smart pointers.
#ifndef MOVENEXT_SAVE_POINTERS_HPP
#define MOVENEXT_SAVE_POINTERS_HPP

#include <movenext/save/containers.hpp>
#include <movenext/scheduler/owners/weak_ref.hpp>

namespace movenext {
namespace detail {

// `Derived::Resolve` is called when what the reference may lead to has been read.
template <class T, class Derived, Flaw TheFlaw = Flaw::NoFlaw>
struct ReferenceCodec : FilledCodec<T, TheFlaw> {
    static std::string Kind() { return "reference"; }
    static void Complete(T& reference, const Json& saved, Reader& reader) {
        if (!saved.is_null() || IsInstanceOfAny<T, RefField, ThisField>::value)
            reader.Defer(Derived::Resolve, RawAddressOf(reference), saved);
    }
};

// A pointer to anything but a class may be to an array, or to text.
template <class T>
struct Codec<T*> : ReferenceCodec<T*, Codec<T*>, std::is_class<T>::value ? Flaw::NoFlaw : Flaw::Pointer> {
    static Json Write(T* pointer, Writer& writer) { return writer.WritePointer(pointer); }
    static void Resolve(void* at, const Json& saved, Reader& reader) {
        *static_cast<T**>(at) = reader.ReadPointer<T>(saved);
    }
};

template <class Field>
struct Codec<Field, typename enable_if<IsInstanceOfAny<Field, RefField, ThisField>::value>::type>
    : ReferenceCodec<Field, Codec<Field>> {
    static Json Write(const Field& field, Writer& writer) { return writer.WritePointer(field.target); }
    static void Resolve(void* at, const Json& saved, Reader& reader) {
        auto& target = static_cast<Field*>(at)->target;
        target = AddressOf(reader.ReadTarget<Unreferenced<decltype(*target)>>(saved));
    }
};

// A WeakRef whose target is destroyed is loaded empty, which behaves the same.
template <class T>
struct Codec<WeakRef<T>> : ReferenceCodec<WeakRef<T>, Codec<WeakRef<T>>> {
    static std::string Kind() { return "WeakRef"; }
    static Json Write(const WeakRef<T>& weak, Writer& writer) { return writer.WritePointer(weak.Get()); }
    static void Resolve(void* at, const Json& saved, Reader& reader) {
        *static_cast<WeakRef<T>*>(at) = reader.ReadPointer<T>(saved);
    }
};

// A snapshot copies neither an owner, nor a class with virtual functions unless it has a Members().
template <class T, bool = IsFollowable<T>::value>
struct PointeeFlaw : WithFlaw<Flaw::UnknownType> {};
template <class T>
struct PointeeFlaw<T, true>
    : WithFlaw<is_base_of<OwnerBase, ClassOrInt<Bare<T>>>::value                ? Flaw::OwnerInSmartPointer
               : std::is_polymorphic<T>::value && !ListsMembers<Bare<T>>::value ? Flaw::UnlistedPolymorphic
                                                                                : Codec<Bare<T>>::kFlaw> {};

template <class T>
struct Codec<std::unique_ptr<T>> : FilledCodec<std::unique_ptr<T>, PointeeFlaw<T>::kFlaw> {
    static std::string Kind() { return "pointer to " + Codec<Bare<T>>::Kind(); }
    static Json Write(const std::unique_ptr<T>& pointer, Writer& writer) {
        return pointer != nullptr ? writer.WritePointee(WholeOf(*pointer), ValueTypeOf<Bare<T>>::kType, nullptr)
                                  : Json();
    }
    static void Complete(std::unique_ptr<T>& pointer, const Json& saved, Reader& reader) {
        const auto reset = [](void* at, void* target) {
            static_cast<std::unique_ptr<T>*>(at)->reset(static_cast<T*>(target));
        };
        if (!saved.is_null()) reader.ReadUnique(saved, ValueTypeOf<Bare<T>>::kType, Want<T>(), &pointer, reset);
    }
};

template <class Pointer, class T>
struct SharedCodec : FilledCodec<Pointer, PointeeFlaw<T>::kFlaw> {
    static std::string Kind() { return "shared " + Codec<Bare<T>>::Kind(); }
    static void Complete(Pointer& pointer, const Json& saved, Reader& reader) {
        if (!saved.is_null())
            pointer = std::static_pointer_cast<T>(reader.ReadShared(saved, ValueTypeOf<Bare<T>>::kType, Want<T>()));
    }

protected:
    static Json WriteTarget(const std::shared_ptr<T>& pointer, Writer& writer, bool holds) {
        if (pointer == nullptr) return {};
        const WholeObject whole = WholeOf(*pointer);
        const std::shared_ptr<void> holder(pointer, whole.address);
        writer.NoteHolder(holder, holds, std::is_const<T>::value);
        return writer.WritePointee(whole, ValueTypeOf<Bare<T>>::kType, &holder);
    }
};

template <class T>
struct Codec<std::shared_ptr<T>> : SharedCodec<std::shared_ptr<T>, T> {
    static Json Write(const std::shared_ptr<T>& pointer, Writer& writer) {
        return Codec::WriteTarget(pointer, writer, true);
    }
};

template <class T>
struct Codec<std::weak_ptr<T>> : SharedCodec<std::weak_ptr<T>, T> {
    static Json Write(const std::weak_ptr<T>& pointer, Writer& writer) {
        return Codec::WriteTarget(pointer.lock(), writer, false);
    }
};

}  // namespace detail
}  // namespace movenext

#endif
