// Each function needs something that firmware must not link, to show that the check of symbols would see it.
#include <cstdio>
#include <cstdlib>

struct Base {
    virtual void Act();
};
struct Derived : Base {};

void* Heap() { return std::malloc(1); }
int* New() { return new int; }
void Throw() { throw 1; }
Derived* Cast(Base* base) { return dynamic_cast<Derived*>(base); }
int& PerThread() {
    static thread_local int value;
    return value;
}
void Format(int number) { (void)std::printf("%d", number); }
double Scale(int count, double factor) { return count * factor; }
bool Less(float a, float b) { return a < b; }
int Whole(float number) { return static_cast<int>(number); }
