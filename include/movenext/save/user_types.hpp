// The types that a save knows through their Members(), their to_json and from_json, or their stream operators.
#ifndef MOVENEXT_SAVE_USER_TYPES_HPP
#define MOVENEXT_SAVE_USER_TYPES_HPP

#include <iosfwd>
#include <movenext/save/values.hpp>

namespace movenext {
namespace detail {

template <class T>
struct Codec<T, typename enable_if<ListsMembers<T>::value>::type> : FilledCodec<T> {
    static std::string Kind() { return "user type"; }

    static Json Write(T& value, Writer& writer) {
        const Writer::Level level(writer.depth);
        writer.NoteObject(RawAddressOf(value), sizeof(T));
        Document saved(Json::object());
        WriteMember write = {saved.json, writer};
        ValueParts<T>::Each(value, nullptr, write);
        return std::move(saved.json);
    }

    static void Complete(T& value, const Json& saved, Reader& reader) {
        Reader::Object object = {ClassName<T>(), AsObject(saved), reader.as_added, 0};
        ReadMember read = {object, reader};
        ValueParts<T>::Each(value, nullptr, read);
        if (object.found == saved.size()) return;
        ListName list;
        ValueParts<T>::Each(value, nullptr, list);
        reader.EndObject(object, list.names);
    }

private:
    struct WriteMember {
        template <class Member>
        void operator()(const char* name, Member& member, Member* /*none*/) const {
            writer.members.push_back(name);
            if (!IsUtf8(name) || saved.contains(name)) Writer::Refuse("its name is listed twice, or is not UTF-8");
            Json& entry = saved[name];
            entry = MemberCodec<Member>::Write(member, writer);
            writer.members.pop_back();
        }
        Json& saved;
        Writer& writer;
    };
    struct ReadMember {
        template <class Member>
        void operator()(const char* name, Member& member, Member* /*none*/) const {
            reader.ReadMember(object, name, RawAddressOf(member), MemberCodec<Member>::Assign);
        }
        Reader::Object& object;
        Reader& reader;
    };
    struct ListName {
        template <class Member>
        void operator()(const char* name, Member& /*member*/, Member* /*none*/) {
            names.push_back(name);
        }
        std::vector<const char*> names;
    };

    // A member that has a flaw is compiled no further than its one error.
    template <class Member, bool = RequireSaveable<Member, Codec<Member>::kFlaw>::value>
    struct MemberCodec {
        static Json Write(Member& member, Writer& writer) { return Codec<Member>::Write(member, writer); }
        static void Assign(void* member, const Json& saved, Reader& reader) {
            Assignment<Member>::Run(member, saved, reader);
        }
    };
    template <class Member>
    struct MemberCodec<Member, false> {
        static Json Write(Member& member, Writer& writer);
        static void Assign(void* member, const Json& saved, Reader& reader);
    };
};

// Replaces what JSON text cannot hold: NaN, infinity, and text that is not UTF-8.
void Escape(Json& json);
// The reverse of Escape. This gives `saved` itself if nothing in it was replaced, and otherwise fills `copy`.
const Json& Unescaped(const Json& saved, Document& copy);
// nlohmann/json narrows numbers silently, so this compares them after loading. Members that were added or removed are
// left to from_json.
void RequireSameNumbers(const Json& saved, const Json& loaded);
// Equal, apart from the order of lists, which may be those of hashed containers.
bool HaveTheSameValues(const Json& a, const Json& b);

template <class T>
struct JsonCodec : WholeCodec<T, Has<JsonConversions, T>::value ? Flaw::NoFlaw : Flaw::UnknownType> {
    static std::string Kind() { return "user type"; }

    // The value is read back at once, so that no save is written which cannot be loaded.
    static Json Write(const T& value, Writer& writer) {
        Document saved = Converted(value);
        if (!writer.is_for_a_save) return std::move(saved.json);
        const T copy = ReadBack(saved.json);
        if (!std::is_trivially_copyable<T>::value)
            writer.NoteOpaque(RawAddressOf(value), RawAddressOf(copy), sizeof(T));
        return std::move(saved.json);
    }

    static T First(const Json& saved, Reader& /*reader*/) { return Read(saved); }

    // Members that to_json leaves out keep their values, unless the old value would then show through from_json.
    template <class Same = T, Require<is_copy_constructible<Same>::value && !is_same<Same, Json>::value> = 0,
              class = decltype(declval<const Json&>().get_to(declval<Same&>()))>
    static T ReadOver(const T& old, const Json& saved, Reader& reader) try {
        T fresh = Read(saved);
        T over(old);
        if (!std::is_trivially_copyable<T>::value) reader.NoteOpaque(RawAddressOf(old), RawAddressOf(over), sizeof(T));
        Document copy;
        Unescaped(saved, copy).get_to(over);
        return std::move(HaveTheSameValues(Converted(over).json, Converted(fresh).json) ? over : fresh);
    } catch (const Json::exception& error) {
        Refuse(Cause::SaveOutOfDate, error.what());
    }

private:
    static Document Converted(const T& value) {
        Document converted{Json(value)};
        Escape(converted.json);
        return converted;
    }

    static T Read(const Json& saved) try {
        Document copy;
        T value = Unescaped(saved, copy).template get<T>();
        RequireSameNumbers(saved, Converted(value).json);
        return value;
    } catch (const Json::exception& error) {
        Refuse(Cause::SaveOutOfDate, error.what());
    }

    static T ReadBack(const Json& saved) try { return Read(saved); } catch (const Error& error) {
        Writer::Refuse(std::string("its from_json does not give back what its to_json wrote: ") + error.what());
    }
};

// A random engine is recognised by its members, since <random> is slow to compile.
template <class T>
using RandomEngineParts =
    decltype(declval<T&>().discard(1), declval<T&>().seed(), typename T::result_type(declval<T&>()()),
             declval<std::ostream&>() << declval<const T&>(), declval<std::istream&>() >> declval<T&>());

struct EngineFunctions {
    void (*print)(std::ostream& out, const void* engine);
    void (*scan)(std::istream& in, void* engine);
    uint64_t (*peek)(const void* engine);
};

Json WriteEngine(const void* engine, const EngineFunctions& functions);
void ReadEngine(const Json& saved, void* engine, const EngineFunctions& functions);

template <class T>
struct EngineCodec : FilledCodec<T> {
    static std::string Kind() { return "random engine"; }
    static Json Write(const T& engine, Writer& /*writer*/) { return WriteEngine(&engine, {Print, Scan, Peek}); }
    static void Complete(T& engine, const Json& saved, Reader& /*reader*/) {
        ReadEngine(saved, &engine, {Print, Scan, Peek});
    }

private:
    static void Print(std::ostream& out, const void* engine) { out << *static_cast<const T*>(engine); }
    static void Scan(std::istream& in, void* engine) { in >> *static_cast<T*>(engine); }
    static uint64_t Peek(const void* engine) { return static_cast<uint64_t>(T(*static_cast<const T*>(engine))()); }
};

// An owner that is a member has no more state than it lists.
template <class T>
struct OwnerCodec : FilledCodec<T> {
    static std::string Kind() { return "owner"; }
    static Json Write(const T& /*owner*/, Writer& /*writer*/) { return {}; }
    static void Complete(T& /*owner*/, const Json& /*saved*/, Reader& /*reader*/) {}
};

template <class T, class>
struct Codec
    : If<is_base_of<OwnerBase, ClassOrInt<T>>::value, OwnerCodec<T>,
         If<Has<RandomEngineParts, T>::value && !Has<JsonConversions, T>::value, EngineCodec<T>, JsonCodec<T>>> {};

}  // namespace detail
}  // namespace movenext

#endif
