// MoveNext for Arduino: iterators and Resumable, with the board's clocks. The examples show how to use it.
//
// WARNING: a local variable does not survive a CO_DELAY, CO_WAIT, CO_CALL or CO_YIELD. Make it a member of the struct.
// The build stops if such a local has an initialiser, but one declared as `int i;` silently loses its value.
#ifndef MOVENEXT_ARDUINO_H
#define MOVENEXT_ARDUINO_H

// A sketch's logic can be tested on a PC, where there is no core and the test gives a clock of its own.
#if __has_include(<Arduino.h>)
#include <Arduino.h>
#if !defined(MOVENEXT_NO_REPORT) && (!defined(MOVENEXT_FREESTANDING) || MOVENEXT_FREESTANDING)
#define MOVENEXT_DETAIL_REPORT
#endif
#endif

// Some cores define these as macros, which the standard headers cannot bear or would remove.
#pragma push_macro("min")
#pragma push_macro("max")
#pragma push_macro("abs")
#pragma push_macro("round")
#pragma push_macro("true")
#pragma push_macro("false")
#undef min
#undef max
#undef abs
#undef round
#undef true
#undef false
#include "movenext/core.hpp"
#pragma pop_macro("min")
#pragma pop_macro("max")
#pragma pop_macro("abs")
#pragma pop_macro("round")
#pragma pop_macro("true")
#pragma pop_macro("false")

#if __has_include(<Arduino.h>)
#include "movenext/board.hpp"
#endif
#ifdef MOVENEXT_DETAIL_REPORT
#include "movenext/report.hpp"
#endif

#endif
