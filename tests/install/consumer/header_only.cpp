#include <movenext/iterators.hpp>

static movenext::Enumerable<int> CountDown(int n) {
    CO_BEGIN(int, n)
    while (n > 0) CO_YIELD(n--);
    CO_END
}

int main() {
#if MOVENEXT_FREESTANDING
    static unsigned char memory[256];
    static movenext::BufferAllocator allocator(memory);
    movenext::SetAllocator(&allocator);
#endif
    int digits = 0;
    for (int n : CountDown(3)) digits = digits * 10 + n;
    return digits == 321 ? 0 : 1;
}
