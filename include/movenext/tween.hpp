// Tween, TweenRealtime and Ease: docs/calls.md
#include <movenext/calls/tween.hpp>
