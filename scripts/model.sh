#!/usr/bin/env bash
# check the scheduler against a naive model of its contract, over ten million random operations or the given number
# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/lib/common.sh"

need_to_build doctest-dev
configure model -DCMAKE_BUILD_TYPE=Release
build model model_tests
MOVENEXT_MODEL_OPERATIONS=${1:-10000000} "$builds/model/tests/scheduler/model_tests"
