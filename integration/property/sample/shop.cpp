#include <assay/property.hpp>
#include <fstream>
#include <thread>

struct Item {
  std::string name;
  int price;
};
int cents(assay::Choices& c) { return c.integer(0, 10'000); }
ASSAY_DERIVE(Item, name, (price, cents));

void expect_affordable(int total) { EXPECT_LT(total, 12'000); }

TEST_PROPERTY(Basket, IsAffordable, (const std::vector<Item>& items, assay::Choices& c)) {
  int total = c.boolean() ? 0 : 500;
  for (const Item& item : items) total += item.price;
  assay::note("the total is " + std::to_string(total));
  expect_affordable(total);
}

TEST_PROPERTY(Basket, Passes, (int price)) {
  assay::label("every case");
  if (const char* log = std::getenv("LOG")) std::ofstream(log, std::ios::app) << price << '\n';
}

TEST_PROPERTY(Till, AgreesWithItsModel, (assay::Choices & c)) {
  const auto next = [](assay::Choices& d, int /*total*/) { return d.integer(1, 9); };
  const auto add = [](int& total, int coin) { return total += coin; };
  const auto add_one_digit = [](int& total, int coin) { return total = (total + coin) % 10; };
  assay::agree(assay::Machine{0, 0, add_one_digit, add},
               assay::commands(c, 20, 0, next, std::plus()));
}

void crash_on(int price) {
  if (price >= 100) std::abort();
}

TEST_PROPERTY(Till, Crashes, (int price), .generator = cents) { crash_on(price); }

struct Endless {
  std::unique_ptr<Endless> next;
};
ASSAY_DERIVE(Endless, next);

TEST_PROPERTY(Till, IsEndless, (const Endless&)) {}

class Drawer : public testing::Test {
 protected:
  void SetUp() override { ASSERT_TRUE(false) << "stuck"; }
  void TearDown() override { std::puts("torn down"); }
};

TEST_PROPERTY_F(Drawer, NeverOpens, (bool)) { std::puts("the body ran"); }

class Radio : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    std::thread([] { std::this_thread::sleep_for(std::chrono::hours(1)); }).detach();
  }
};

TEST_PROPERTY_F(Radio, Breaks, (int price), .generator = cents) { crash_on(price); }

class Stock : public testing::Test {
 protected:
  static void TearDownTestSuite() { EXPECT_EQ(sold, 0) << "in the tear-down"; }
  static inline int sold = 0;
};

TEST_PROPERTY_F(Stock, IsSold, (int)) { ++sold; }

TEST_PROPERTY(Slug, IsShared, (int price), .generator = cents) { EXPECT_LT(price, 5); }
TEST_PROPERTY(SLUG, IsShared, (int)) {}
