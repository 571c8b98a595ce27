#define DOCTEST_CONFIG_IMPLEMENT
#include "support/testing.hpp"

int main(int argc, char** argv) { return doctest::Context(argc, argv).run(); }
