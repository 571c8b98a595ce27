// Looking up the classes that a SaveRegistry has been given.
#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING && MOVENEXT_DETAIL_EXCEPTIONS

#include "catalog.hpp"

namespace movenext {
namespace detail {

void KnownClass::AddMember(const std::string& name, FindMember find) {
    for (const auto& each : members) {
        if (each.first == name)
            RefuseWith(Cause::DuplicateName, "the member " + Quoted(name) + " has already been added");
    }
    members.emplace_back(name, std::move(find));
}

const Catalog::Class* Catalog::ClassOf(const std::string& id) const {
    const size_t mark = id.find('#');
    const auto found = mark != std::string::npos ? classes.find(id.substr(0, mark)) : classes.end();
    return found != classes.end() ? &*found : nullptr;
}

const Catalog::Class* Catalog::ClassOf(const OwnerGroup& owner) const {
    for (const Class& each : classes) {
        if (owner.class_info != nullptr && each.second.type == owner.class_info->type()) return &each;
    }
    return nullptr;
}

const Catalog::Subclass* Catalog::SubclassOf(const std::type_info& type) const {
    for (const Subclass& each : subclasses) {
        if (*each.second.type == type) return &each;
    }
    return nullptr;
}

std::string Catalog::WithoutNumber(const std::string& name) const {
    const Class* const known_class = ClassOf(name);
    const size_t dot = known_class != nullptr ? name.find('.', known_class->first.size()) : std::string::npos;
    return dot != std::string::npos ? known_class->first + name.substr(dot) : name;
}

}  // namespace detail
}  // namespace movenext

#endif
