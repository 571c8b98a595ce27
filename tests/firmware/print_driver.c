// Shows on stderr, apart from simavr's own messages, what a sketch prints in its first half second.
#include "simulated_uno.h"

static void OnLine(const char* line) { fprintf(stderr, "%s\n", line); }

int main(int count, char** arguments) {
    Load(count, arguments);
    RunUntil(500);
    fputs(unfinished_line, stderr);
    return 0;
}
