// At which yields each hoisted local matters, so that a save holds no dead one, and survives a patch that adds one.
#ifndef MOVENEXT_LOWER_LIFETIMES_HPP
#define MOVENEXT_LOWER_LIFETIMES_HPP

#include <string>
#include <vector>

#include "check/survey.hpp"

namespace lower {

struct HoistedLocal {
    const Node* variable;
    std::string name;  // of its field or its region
    Range scope;
    bool is_reference;  // that has become a pointer
};

// Four words for each, as Outline::Local in the library reads them.
std::string DescribeLifetimes(const Coroutine& coroutine, const Survey& survey,
                              const std::vector<HoistedLocal>& locals);

}  // namespace lower

#endif
