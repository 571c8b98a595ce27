#include "lifetimes.hpp"

#include <algorithm>

#include "common/statements.hpp"

namespace lower {
namespace {

// Past this offset the body does not name the variable again. A loop may come back to any use in it.
size_t LastUseOf(const HoistedLocal& local, const std::vector<const Node*>& uses) {
    size_t last = 0;
    for (const Node* use : uses) {
        last = std::max(last, use->range.begin);
        for (const Node* around = use; around->range.end <= local.scope.end && around->parent != nullptr;
             around = around->parent) {
            const bool is_inside = around->range.begin >= local.scope.begin;
            const bool is_own_head = around->kind == CXCursor_ForStmt && around == local.variable->parent->parent;
            if (IsLoop(*around) && (is_inside || is_own_head)) last = std::max(last, around->range.end);
        }
    }
    return last;
}

// A pointer that is past its last use may dangle. Anything else may still be reached through another name.
bool IsOnlyAPointer(const HoistedLocal& local, const std::vector<const Node*>& uses) {
    const auto keeps_it_private = [](const Node* use) {
        return IsPlainRead(*use) || use->parent->kind == CXCursor_BinaryOperator;
    };
    return local.is_reference ||
           (local.variable->Type().kind == CXType_Pointer && std::all_of(uses.begin(), uses.end(), keeps_it_private));
}

}  // namespace

std::string DescribeLifetimes(const Coroutine& coroutine, const Survey& survey,
                              const std::vector<HoistedLocal>& locals) {
    std::vector<size_t> yields;
    yields.reserve(coroutine.yields.size());
    for (const Node* yield : coroutine.yields) yields.push_back(yield->range.begin);
    for (const Survey::Plain& plain : survey.plain) {
        if (plain.macro == "CO_YIELD") yields.push_back(plain.statement->range.begin);
    }
    std::sort(yields.begin(), yields.end());
    const auto before = [&yields](size_t offset) {
        return std::lower_bound(yields.begin(), yields.end(), offset) - yields.begin();
    };
    std::vector<std::string> words;
    for (const HoistedLocal& local : locals) {
        const std::vector<const Node*>& uses = survey.UsesOf(*local.variable);
        const size_t needed = coroutine.labels.empty() ? LastUseOf(local, uses) : local.scope.end;
        const size_t kept = IsOnlyAPointer(local, uses) ? needed : local.scope.end;
        words.push_back(Cat(local.name, " ", before(local.scope.begin), " ", before(needed), " ", before(kept)));
    }
    return Join(words, " ");
}

}  // namespace lower
