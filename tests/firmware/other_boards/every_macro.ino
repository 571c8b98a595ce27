// Compiled for each board, after MoveNext.h. Its include guards keep the library from being read again.
#include "../../embedding/every_macro.hpp"

// Some processors' assemblers take a large number differently: see machine/lost_locals.hpp.
#line 5000
struct Late : movenext::Resumable<> {
    void Step() {
        CO_BEGIN_STEP()
        CO_WAIT_UNTIL(digitalRead(2) == HIGH);
        CO_END
    }
} late;
void StepLate() { late.Step(); }

// The library must leave a core's own macros in place.
#ifdef ARDUINO_ARCH_SAM
static_assert(min(1, 2) == 1 && max(1, 2) == 2 && abs(-1) == 1 && sizeof(true) == sizeof(int), "a macro is gone");
#endif

// The header has only as much of Boost.Preprocessor as the longest list needs.
movenext::Enumerator<int> LongestList() {
    int n0{}, n1{}, n2{}, n3{}, n4{}, n5{}, n6{}, n7{}, n8{}, n9{}, n10{}, n11{}, n12{}, n13{}, n14{},
        n15{}, n16{}, n17{}, n18{}, n19{}, n20{}, n21{}, n22{}, n23{}, n24{}, n25{}, n26{}, n27{}, n28{},
        n29{}, n30{}, n31{}, n32{}, n33{}, n34{}, n35{}, n36{}, n37{}, n38{}, n39{}, n40{}, n41{}, n42{},
        n43{}, n44{}, n45{}, n46{}, n47{}, n48{}, n49{}, n50{}, n51{}, n52{}, n53{}, n54{}, n55{}, n56{},
        n57{}, n58{}, n59{};
    CO_BEGIN(int, n0, n1, n2, n3, n4, n5, n6, n7, n8, n9, n10, n11, n12, n13, n14, n15, n16, n17, n18, n19, n20, n21,
        n22, n23, n24, n25, n26, n27, n28, n29, n30, n31, n32, n33, n34, n35, n36, n37, n38, n39, n40, n41,
        n42, n43, n44, n45, n46, n47, n48, n49, n50, n51, n52, n53, n54, n55, n56, n57, n58, n59)
    CO_YIELD(n59);
    CO_END
}
