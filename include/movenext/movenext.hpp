// The macros, the enumerators and the scheduler.
#ifndef MOVENEXT_MOVENEXT_HPP
#define MOVENEXT_MOVENEXT_HPP

#include <movenext/iterators.hpp>

#endif
