// Coroutines that are classes of your own, with inputs, children, clean-up and timers: docs/resumables.md
#include <movenext/regions/switch.hpp>
#include <movenext/resumable/call.hpp>
#include <movenext/resumable/hand_off.hpp>
#include <movenext/resumable/interrupt_queue.hpp>
#include <movenext/resumable/mutex.hpp>
#include <movenext/resumable/race.hpp>
#include <movenext/resumable/step_all.hpp>
#include <movenext/resumable/timer.hpp>
