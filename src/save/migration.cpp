// Records the rules that a user declares through Migration and VariableMigration.
#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING && MOVENEXT_DETAIL_EXCEPTIONS

#include "catalog.hpp"
#include "outline.hpp"

namespace movenext {
namespace {

void SetRule(std::map<std::string, std::string>& rules, const std::string& from, const std::string& to) {
    if (rules.emplace(from, to).first->second == to) return;
    detail::RefuseWith(Cause::DuplicateName, "a migration already has another rule for " + detail::Quoted(from));
}

}  // namespace

std::vector<std::string> detail::MigrationRules::NamesOf(const std::string& old_name) const {
    std::vector<std::string> names = {old_name};
    for (auto rule = renamed.find(old_name); rule != renamed.end() && names.size() <= renamed.size();
         rule = renamed.find(names.back())) {
        names.push_back(rule->second);
    }
    return names;
}

VariableMigration& VariableMigration::Rename(const std::string& old_name, const std::string& new_name) {
    SetRule(rules_->renamed, old_name, new_name);
    return *this;
}

VariableMigration& VariableMigration::Drop(const std::string& old_name) {
    rules_->dropped.insert(old_name);
    return *this;
}

Migration& Migration::Rename(const std::string& old_name, const std::string& new_name) {
    VariableMigration(*rules_).Rename(old_name, new_name);
    return *this;
}

Migration& Migration::Drop(const std::string& old_name) {
    VariableMigration(*rules_).Drop(old_name);
    return *this;
}

VariableMigration& VariableMigration::AddDeclared(const std::string& name, detail::Declared declared) {
    rules_->added[name] = std::move(declared);
    return *this;
}

Migration& Migration::GoOnFrom(const std::string& new_yield, const std::string& old_yield) {
    SetRule(rules_->moved, detail::WithoutSpaces(old_yield), new_yield);
    return *this;
}

void Migration::OrRestart() { rules_->fallback = detail::MigrationRules::Fallback::Restart; }
void Migration::OrStop() { rules_->fallback = detail::MigrationRules::Fallback::DropCoroutine; }

}  // namespace movenext

#endif
