// A routine that yields every kind of wait that firmware has.
#ifndef MOVENEXT_TESTS_EMBEDDING_EVERY_WAIT_HPP
#define MOVENEXT_TESTS_EMBEDDING_EVERY_WAIT_HPP

#include <movenext/movenext.hpp>

#endif
