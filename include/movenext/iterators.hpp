// Everything but the scheduler. Header-only.
#ifndef MOVENEXT_ITERATORS_HPP
#define MOVENEXT_ITERATORS_HPP

#include <movenext/buffer_allocator.hpp>
#include <movenext/enumerable.hpp>
#include <movenext/enumerator.hpp>
#include <movenext/foreach.hpp>
#include <movenext/inplace_enumerator.hpp>
#include <movenext/interfaces.hpp>
#include <movenext/macros.hpp>
#include <movenext/switch.hpp>
#include <movenext/try.hpp>
#include <movenext/using.hpp>
#include <movenext/yield_from.hpp>

#endif
