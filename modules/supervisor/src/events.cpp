#include "assay/supervisor/events.hpp"

#include <array>

#include "assay/outcome/archive.hpp"

namespace assay::detail {

std::vector<std::string> Request::environment() const {
  return {"ASSAY_OUTCOME_FILE=" + outcome_file,
          std::string(own_outcome_variable) + "=" + outcome_file,
          "ASSAY_SEED=" + std::to_string(seed)};
}

void fields(Archive& archive, Place& place) {
  archive.field("name", place.name);
  archive.field("file", place.file);
  archive.field("line", place.line);
}

void fields(Archive& archive, RowChoice& row) {
  archive.field("index", row.index);
  archive.field("name", row.name);
}

void fields(Archive& archive, PartStart& part) {
  archive.field("place", part.place);
  archive.field("path", part.path);
  archive.field("is_apart", part.is_apart);
}

void fields(Archive& archive, EndedPart& part) {
  archive.field("path", part.path);
  archive.field("outcome", part.outcome);
  archive.field("slate", part.slate);
}

void fields(Archive& archive, Piece& piece) {
  archive.field("path", piece.path);
  archive.field("input", piece.input);
  archive.field("limit_ms", piece.limit_ms);
  archive.field("checks_exit", piece.checks_exit);
  archive.field("temp_dir", piece.temp_dir);
}

void fields(Archive& archive, Request& request) {
  static constexpr std::array<std::string_view, 5> points = {"none", "main", "tests", "table",
                                                             "initialisers"};
  archive.field("suite_file", request.suite_file);
  archive.field("test", request.test);
  archive.sparse("row", request.row);
  archive.sparse("ended", request.ended);
  archive.sparse("pieces", request.pieces);
  archive.sparse("levels", request.levels);
  archive.field("seed", request.seed);
  archive.field("limit_ms", request.limit_ms);
  archive.field("outcome_file", request.outcome_file);
  archive.sparse("xml_file", request.xml_file);
  archive.sparse("folder", request.folder);
  archive.sparse("source", request.source);
  archive.field("marked_output", request.marked_output);
  archive.choice("warm_point", request.warm_point, points);
  archive.field("processor", request.processor);
  archive.sparse("schedule", request.schedule);
}

void fields(Archive& archive, ListedTest& test) {
  archive.field("name", test.name);
  archive.sparse("shown_name", test.shown_name);
  archive.sparse("file", test.file);
  archive.field("line", test.line);
  archive.sparse("disabled", test.disabled);
  archive.sparse("is_property", test.is_property);
}

void fields(Archive& archive, Listing& listing) {
  archive.sparse("variables", listing.variables);
  archive.field("tests", listing.tests);
  archive.field("registered", listing.registered);
}

}  // namespace assay::detail
