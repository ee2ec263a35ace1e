#include "assay/fuzz/turn.hpp"

#include "assay/outcome/archive.hpp"
#include "assay/system/files.hpp"

namespace assay::detail {
namespace {

std::string account_file(const std::string& order_file) { return order_file + ".account"; }

}  // namespace

void write_order(const std::string& file, const TurnOrder& order) {
  os::remove_file(account_file(file));
  os::publish_file(file, to_binary(order));
}

TurnOrder read_order(const std::string& file) {
  return from_binary<TurnOrder>(os::read_file(file));
}

void write_account(const std::string& file, const TurnAccount& account) {
  os::publish_file(account_file(file), to_binary(account));
}

std::optional<TurnAccount> read_account(const std::string& file) {
  const std::optional<std::string> bytes = os::read_file_if_present(account_file(file));
  return bytes ? std::optional(from_binary<TurnAccount>(*bytes)) : std::nullopt;
}

void fields(Archive& archive, TurnOrder& order) {
  archive.field("suite", order.suite);
  archive.field("shared_folder", order.shared_folder);
  archive.field("corpus_folder", order.corpus_folder);
  archive.field("regression_dir", order.regression_dir);
  archive.field("is_first", order.is_first);
  archive.field("reads_seeds", order.reads_seeds);
  archive.field("seed", order.seed);
  archive.field("search_ms", order.search_ms);
  archive.field("shrink_ms", order.shrink_ms);
  archive.field("heap_bytes", order.heap_bytes);
  archive.field("cases", order.cases);
  archive.field("processor_ms", order.processor_ms);
  archive.field("slowest_case_ms", order.slowest_case_ms);
}

void fields(Archive& archive, TurnAccount& account) {
  archive.field("cases", account.cases);
  archive.field("discarded", account.discarded);
  archive.field("edges", account.edges);
  archive.field("gains", account.gains);
  archive.field("inputs", account.inputs);
  archive.field("processor_ms", account.processor_ms);
  archive.field("slowest_case_ms", account.slowest_case_ms);
  archive.field("has_read_seeds", account.has_read_seeds);
  archive.field("is_shrinking", account.is_shrinking);
  archive.field("is_whole", account.is_whole);
  archive.field("notices", account.notices);
}

}  // namespace assay::detail
