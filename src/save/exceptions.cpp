// Saves a coroutine's ending, and builds its exception again in a load.
#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING && MOVENEXT_DETAIL_EXCEPTIONS

#include <stdexcept>
#include "../snapshot/state_copy.hpp"
#include "exceptions.hpp"
#include "records.hpp"

namespace movenext {
namespace detail {
namespace {

// The exceptions that need no AddClass.
std::vector<Catalog::Subclass> StandardExceptions() {
#if MOVENEXT_DETAIL_RTTI
#define MOVENEXT_DETAIL_EXCEPTION(type) {#type, KnownSubclassOf<type>(true_type())}
    return {MOVENEXT_DETAIL_EXCEPTION(std::runtime_error),    MOVENEXT_DETAIL_EXCEPTION(std::logic_error),
            MOVENEXT_DETAIL_EXCEPTION(std::invalid_argument), MOVENEXT_DETAIL_EXCEPTION(std::domain_error),
            MOVENEXT_DETAIL_EXCEPTION(std::length_error),     MOVENEXT_DETAIL_EXCEPTION(std::out_of_range),
            MOVENEXT_DETAIL_EXCEPTION(std::range_error),      MOVENEXT_DETAIL_EXCEPTION(std::overflow_error),
            MOVENEXT_DETAIL_EXCEPTION(std::underflow_error),  MOVENEXT_DETAIL_EXCEPTION(std::bad_alloc)};
#undef MOVENEXT_DETAIL_EXCEPTION
#else
    return {};
#endif
}

template <class Test>
const Catalog::Subclass* FindException(const Catalog& catalog, const std::vector<Catalog::Subclass>& standard,
                                       Test test) {
    const auto matches = [&test](const Catalog::Subclass& each) {
        return each.second.make_exception != nullptr && test(each);
    };
    const auto added = std::find_if(catalog.subclasses.begin(), catalog.subclasses.end(), matches);
    const auto known = std::find_if(standard.begin(), standard.end(), matches);
    return added != catalog.subclasses.end() ? &*added : known != standard.end() ? &*known : nullptr;
}

std::string MessageOf(const std::exception_ptr& exception) try {
    std::rethrow_exception(exception);
} catch (const std::exception& error) {
    return error.what();
}

void WriteException(const std::exception& error, Json& saved, const Catalog& catalog, Writer& writer) {
    const WholeObject whole = WholeOf(error);
    const std::vector<Catalog::Subclass> standard = StandardExceptions();
    const Catalog::Subclass* const known = FindException(catalog, standard, [&whole](const Catalog::Subclass& each) {
        return whole.subclass != nullptr && *each.second.type == *whole.subclass;
    });
    const std::string name = whole.subclass != nullptr ? NameOfType(*whole.subclass) : "std::exception";
    if (known == nullptr)
        Writer::Refuse("a Coroutine has failed with a " + name + ": call AddClass<" + name + ">(name)");
    if (known->second.value == nullptr &&
        MessageOf(known->second.make_exception(error.what(), [](void*) {})) != error.what())
        Writer::Refuse("a Coroutine has failed with a " + name +
                       " that cannot be built again: give it a Members(keep)");
    saved["exception"] = known->first;
    ++writer.key_depth;  // it is copied when it is thrown
    if (known->second.value != nullptr) saved["value"] = known->second.value->write(whole.address, writer);
    --writer.key_depth;
}

}  // namespace

Json WriteEnding(const Ending& ending, const Catalog& catalog, Writer& writer) {
    Document saved(ObjectOf("cause", kCauseNames[static_cast<size_t>(ending.cause)]));
    saved.json["status"] = kStatusNames[static_cast<size_t>(ending.status)];
    try {
        PendingException(ending.failure).RethrowIfPending();
    } catch (const Error& error) {
        saved.json["message"] = WriteText(error.what());
        if (error.Why() != ending.cause) saved.json["why"] = kCauseNames[static_cast<size_t>(error.Why())];
    } catch (const std::exception& error) {
        saved.json["message"] = WriteText(error.what());
        WriteException(error, saved.json, catalog, writer);
    } catch (...) {
        Writer::Refuse("a Coroutine has failed with an exception that is no std::exception: clear that handle");
    }
    return std::move(saved.json);
}

Ending ReadEnding(const Json& saved, const Catalog& catalog, Reader& reader) {
    Ending ending;
    ending.status = static_cast<CoroutineStatus>(AsOneOf(Member(saved, "status"), kStatusNames));
    ending.cause = static_cast<Cause>(AsOneOf(Member(saved, "cause"), kCauseNames));
    Expect(ending.status != CoroutineStatus::Running && ending.status != CoroutineStatus::Refused, saved, "an ending");
    if (!saved.contains("message")) return ending;
    const std::string message = ReadText(Member(saved, "message"));
    const Json* const name = Find(saved, "exception");
    if (name == nullptr) {
        const Cause why =
            saved.contains("why") ? static_cast<Cause>(AsOneOf(Member(saved, "why"), kCauseNames)) : ending.cause;
        ending.failure.Set(std::make_exception_ptr(Error(why, message.c_str())));
        return ending;
    }
    const std::vector<Catalog::Subclass> standard = StandardExceptions();
    const Catalog::Subclass* const known =
        FindException(catalog, standard, [name](const Catalog::Subclass& each) { return each.first == AsText(*name); });
    if (known == nullptr) RefuseWith(Cause::NotAdded, "exception " + Quoted(*name) + " has not been given to AddClass");
    const ValueType* const members = saved.contains("value") ? known->second.value : nullptr;
    ending.failure.Set(known->second.make_exception(message, [&](void* exception) {
        if (members != nullptr) reader.ReadKey(exception, Member(saved, "value"), members->complete);
    }));
    return ending;
}

}  // namespace detail
}  // namespace movenext

#endif
