// A model-based test: the protocol, with restarts, against a map of the settings made.
#include <assay/property.hpp>
#include <map>
#include <sstream>

#include "pantry/protocol.hpp"

namespace {

TEST_PROPERTY(Protocol, AgreesWithItsModel, (assay::Choices & c)) {
  pantry::Store store;
  std::map<std::string, std::string> model;
  const auto some_key = [&](assay::Choices& d) {
    return !model.empty() && d.boolean() ? d.choose(model).first : d.string(3);
  };

  const auto set = [&](const std::string& key, const std::string& value) {
    EXPECT_TRUE(pantry::execute(store, {"set", key, value}).ok);
    model[key] = value;
  };
  const auto get = [&](const std::string& key) {
    const pantry::Reply reply = pantry::execute(store, {"get", key});
    ASSERT_SAME(reply.ok, model.contains(key));
    EXPECT_TRUE(!reply.ok || reply.words == pantry::Words{model[key]});
  };
  const auto remove = [&](const std::string& key) {
    EXPECT_SAME(pantry::execute(store, {"remove", key}).ok, model.erase(key) > 0);
  };
  const auto restart = [&] {
    std::stringstream file;
    pantry::write(store, file);
    store = pantry::read(file);
  };

  assay::run_commands(
      c, 50,
      {assay::command("set", set, some_key), assay::command("get", get, some_key),
       assay::command("remove", remove, some_key), assay::command("restart", restart)},
      [&] { EXPECT_SAME(store, model); });
}

}  // namespace
