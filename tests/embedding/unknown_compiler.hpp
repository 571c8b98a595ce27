// Forced into every file by `./dev matrix portable`, so that the tests run on the branches that use no extension.
#ifndef MOVENEXT_TESTS_EMBEDDING_UNKNOWN_COMPILER_HPP
#define MOVENEXT_TESTS_EMBEDDING_UNKNOWN_COMPILER_HPP

#define MOVENEXT_HAS_PRETTY_FUNCTION  // standard C++ cannot name a class, which saves must
#pragma push_macro("__GNUC__")
#undef __GNUC__
#include "../../include/movenext/support/config.hpp"  // CMake tries the compiler with no include path
#pragma pop_macro("__GNUC__")                         // the system's headers and doctest need it

#endif
