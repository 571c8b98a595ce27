// Forced into every file by `./dev matrix portable`, so that the tests run on the branches that use no extension.
// The system's own headers need to know their compiler, so they come first.
#ifndef MOVENEXT_TESTS_EMBEDDING_UNKNOWN_COMPILER_HPP
#define MOVENEXT_TESTS_EMBEDDING_UNKNOWN_COMPILER_HPP

#include <bits/stdc++.h>

#undef __GNUC__
#undef __clang__

#endif
