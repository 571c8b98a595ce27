#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING && MOVENEXT_DETAIL_EXCEPTIONS

#include "population.hpp"

namespace movenext {
namespace detail {
namespace {

class ReplaceWithCopies final : public MemberVisitor {
public:
    explicit ReplaceWithCopies(Journal& journal) : journal_(journal) {}

    void Visit(const char* /*name*/, void* member, void* /*counterpart*/, const MemberType& type) override {
        if (type.list != nullptr) return type.list(member, nullptr, *this);
        if (type.copy == nullptr) return journal_.ReplaceBytes(member, member, type.layout->size);
        if (type.copies_whole) type.replace(member, member, journal_);
    }

private:
    Journal& journal_;
};

}  // namespace

void ProvisionalBehaviours::Create(Scheduler& scheduler, const Json& ids) {
    for (const Json& each : AsList(ids)) {
        const std::string& id = AsText(each);
        const Catalog::Class* const known_class = state_.catalog.ClassOf(id);
        if (known_class == nullptr || state_.objects.count(id) != 0) continue;
        if (first_serial_ == 0) {
            ReplaceWithCopies replace(copies_);
            for (const auto& variable : state_.variables)
                replace.Visit(nullptr, variable.second.address, nullptr, *variable.second.type->copy);
            first_serial_ = SharedRuntime().last_serial + 1;
        }
        state_.AddReplaceable(id, Access::Inside<Owner>(known_class->second.create(scheduler)));
    }
    copies_.ShowOld();
}

// With any that their constructors have created.
ProvisionalBehaviours::~ProvisionalBehaviours() {
    if (first_serial_ != 0) {
        copies_.ShowNew();
        while (Behaviour* const created = CreatedAfter(state_.core, first_serial_ - 1)) created->Destroy();
    }
    state_.core.owners.suppress_notifications = false;
}

}  // namespace detail
}  // namespace movenext

#endif
