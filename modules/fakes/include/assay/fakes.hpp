// Stand-ins for time, streams, randomness, the console, programs, the network and files. Each fits
// a seam that C++ code already has. ScriptedHttp is apart, in <assay/http.hpp>. See docs/fakes.md.
//
// No fake shares its hidden state. They hold it by shared_ptr because each instance of unique_ptr
// takes several times as long to compile, in every source that includes this.
#pragma once

#include "assay/fakes/in_memory.hpp"
#include "assay/fakes/scripted_net.hpp"
#include "assay/fakes/surroundings.hpp"

#ifdef ASSAY_WITH_GTEST
#include "assay/test.hpp"
#endif
