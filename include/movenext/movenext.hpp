// The macros, the enumerators, Resumable and the scheduler. What needs more of the standard library, or another
// library, has a header of its own, and so has each everyday name such as Tween or From.
#ifndef MOVENEXT_MOVENEXT_HPP
#define MOVENEXT_MOVENEXT_HPP

#include <movenext/iterators.hpp>
#include <movenext/resumable.hpp>

#if !MOVENEXT_NO_STD
#include <movenext/behaviour.hpp>
#include <movenext/channel.hpp>
#include <movenext/composition.hpp>
#include <movenext/event.hpp>
#include <movenext/periodic.hpp>
#include <movenext/scheduler.hpp>
#include <movenext/task.hpp>
#endif

#if !MOVENEXT_FREESTANDING
#include <movenext/async_operation.hpp>
#include <movenext/scheduler/this_coroutine.hpp>
#include <movenext/weak_ref.hpp>
#endif

#endif
