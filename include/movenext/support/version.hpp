// The library's version. A test checks that it is the one in CMakeLists.txt, from which the packages take theirs.
#ifndef MOVENEXT_SUPPORT_VERSION_HPP
#define MOVENEXT_SUPPORT_VERSION_HPP

// For version 1.2.3, this is 1.
#define MOVENEXT_VERSION_MAJOR 0
// For version 1.2.3, this is 2.
#define MOVENEXT_VERSION_MINOR 3
// For version 1.2.3, this is 3.
#define MOVENEXT_VERSION_PATCH 0
// All three, with dots.
#define MOVENEXT_VERSION_STRING "0.3.0"

// One number for #if: 1.2.3 is 10203. It is a long because an int has 16 bits on AVR.
#define MOVENEXT_VERSION (MOVENEXT_VERSION_MAJOR * 10000L + MOVENEXT_VERSION_MINOR * 100L + MOVENEXT_VERSION_PATCH)

#endif
