#ifndef MOVENEXT_BENCH_GROWTH_OPERATIONS_HPP
#define MOVENEXT_BENCH_GROWTH_OPERATIONS_HPP

#include <cstddef>
#include <functional>
#include <movenext/movenext.hpp>
#include <vector>

namespace growth {

struct Operation {
    const char* name;
    std::function<void(movenext::Scheduler& fresh, std::size_t n)> run;
};

std::vector<Operation> Operations();

}  // namespace growth

#endif
