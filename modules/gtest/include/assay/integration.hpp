// Running real programs from a test: run_program, run_on_path, start_program and Process.
#pragma once

#ifdef ASSAY_UNIT_TARGET
#error \
    "<assay/integration.hpp> starts real programs, which a unit or property test may not do. Either fake the program with assay::ScriptedProcess from <assay/fakes.hpp>, or declare this target with assay_add_integration_tests."
#endif

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "assay/program/process.hpp"
#include "assay/trial/context.hpp"
