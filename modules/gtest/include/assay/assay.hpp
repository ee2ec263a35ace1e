// GoogleTest, GoogleMock, and all of Assay that any kind of test may use. The headers below each
// give one part, and compile faster.
#pragma once

#include <gmock/gmock.h>

#include "assay/property.hpp"
#include "assay/snapshot.hpp"
#include "assay/test.hpp"
