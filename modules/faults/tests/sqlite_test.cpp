// SQLite documents what a power cut may do to it under each setting, so it tests the model.
#include <gmock/gmock.h>

#include "assay/faults.hpp"
#include "assay/trial/isolation.hpp"

#ifndef ASSAY_HAS_SQLITE

TEST(Sqlite, SurvivesPowerCuts) { GTEST_SKIP() << "SQLite's headers are not installed"; }

#else

#include <sqlite3.h>

namespace {

/// The rows that `sql` gives, a line each, and then any error.
std::string query(const std::string& sql) {
  sqlite3* database = nullptr;
  sqlite3_open((assay::temp_dir() / "bank.db").c_str(), &database);
  std::string text;
  const auto add_row = [](void* to, int /*count*/, char** values, char** /*names*/) {
    static_cast<std::string*>(to)->append(values[0] != nullptr ? values[0] : "null").append("\n");
    return 0;
  };
  if (sqlite3_exec(database, sql.c_str(), add_row, &text, nullptr) != SQLITE_OK) {
    text += sqlite3_errmsg(database);
  }
  sqlite3_close(database);
  return text;
}

/// Two transactions, each of which changes every row, on several pages.
assay::PowerCutReport sweep_bank(const std::string& journal, const std::string& synchronous) {
  query(
      "PRAGMA journal_mode = " + journal +
      "; CREATE TABLE accounts(balance, padding);"
      "INSERT INTO accounts VALUES (0, zeroblob(3000)), (0, zeroblob(3000)), (0, zeroblob(3000))");
  const std::string pay = "; UPDATE accounts SET balance = balance + 10";
  return assay::sweep_power_cuts(
      assay::temp_dir(),
      [&] { EXPECT_EQ(query("PRAGMA synchronous = " + synchronous + pay + pay), ""); },
      [] {
        EXPECT_THAT(query("PRAGMA synchronous = OFF; PRAGMA integrity_check;"
                          "SELECT group_concat(balance) FROM accounts"),
                    testing::AnyOf("ok\n0,0,0\n", "ok\n10,10,10\n", "ok\n20,20,20\n"));
      },
      200);
}

TEST_EACH(Sqlite, StaysIntactAndAtomicWhenItSyncs, (const char* journal), {"DELETE", "WAL"}) {
  EXPECT_EQ(sweep_bank(journal, "FULL").states, 200U);
}

TEST(Sqlite, IsCaughtWhenItDoesNot) {
  const auto failures = assay::detail::capture([] { sweep_bank("DELETE", "OFF"); }).failures;
  ASSERT_EQ(failures.size(), 1U);
  EXPECT_THAT(failures[0].message, testing::ContainsRegex("call [0-9]+, pwrite: .* of bank.db"));
}

}  // namespace

#endif
