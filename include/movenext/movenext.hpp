// The macros, the enumerators, Resumable and the scheduler. What needs more of the standard library, or another
// library, has a header of its own, and so has each everyday name such as Tween or From.
#ifndef MOVENEXT_MOVENEXT_HPP
#define MOVENEXT_MOVENEXT_HPP

#include <movenext/iterators.hpp>
#include <movenext/resumable.hpp>

#if !MOVENEXT_NO_STD
#include <movenext/scheduler/held_time_scale.hpp>
#include <movenext/scheduler/owners/behaviour.hpp>
#include <movenext/scheduler/scheduler.hpp>
#include <movenext/scheduler/task.hpp>
#include <movenext/scheduler/waits/channel.hpp>
#include <movenext/scheduler/waits/composition.hpp>
#include <movenext/scheduler/waits/event.hpp>
#include <movenext/scheduler/waits/periodic.hpp>
#endif

#if !MOVENEXT_FREESTANDING
#include <movenext/scheduler/owners/weak_ref.hpp>
#include <movenext/scheduler/this_coroutine.hpp>
#include <movenext/scheduler/waits/async_operation.hpp>
#endif

#endif
