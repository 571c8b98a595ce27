// Everything but the scheduler. Header-only.
#ifndef MOVENEXT_ITERATORS_HPP
#define MOVENEXT_ITERATORS_HPP

#include <movenext/machine/macros.hpp>
#include <movenext/regions/foreach.hpp>
#include <movenext/regions/switch.hpp>
#include <movenext/regions/try.hpp>
#include <movenext/regions/using.hpp>
#include <movenext/sequences/enumerable.hpp>
#include <movenext/sequences/enumerator.hpp>
#include <movenext/sequences/inplace_enumerator.hpp>
#include <movenext/sequences/interfaces.hpp>
#include <movenext/sequences/yield_from.hpp>
#include <movenext/support/buffer_allocator.hpp>

#endif
