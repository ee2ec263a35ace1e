// pantry::read and pantry::write take standard streams, so a FakeStream fits with no change to
// them.
#include <gtest/gtest.h>

#include <assay/fakes.hpp>

#include "pantry/store.hpp"

namespace {

TEST(Streams, ShortWritesLoseNothing) {
  assay::FakeStream disk;
  disk.limit(3);
  pantry::write({{"flour", "plenty"}}, disk.stream());
  EXPECT_EQ(disk.output, "flour plenty\n");
}

TEST(Streams, AFailedReadIsNotTakenForTheEnd) {
  const std::string first_line = "flour plenty\n";
  assay::FakeStream disk(first_line + "salt none\n");
  disk.fail_after(first_line.size(), EIO);
  EXPECT_THROW(pantry::read(disk.stream()), std::runtime_error);
}

}  // namespace
