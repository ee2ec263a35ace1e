// A model-based test: the protocol, with restarts, against a list of the settings made.
#include <algorithm>
#include <assay/property.hpp>
#include <sstream>

#include "pantry/protocol.hpp"

namespace {

enum class Verb { get, set, remove, restart };
ASSAY_DERIVE_ENUM(Verb, get, set, remove, restart);

struct Request {
  Verb verb;
  std::string key = {};
  std::string value = {};
};
ASSAY_DERIVE(Request, verb, key, value);

using Model = std::vector<Request>;
using Answer = std::optional<pantry::Words>;

Request next_request(assay::Choices& c, const Model& model) {
  const auto verb = c.draw<Verb>();
  if (verb == Verb::restart) return {verb};
  const std::string key = !model.empty() && c.boolean() ? c.choose(model).key : c.string(3);
  return {verb, key, verb == Verb::set ? c.string(10) : ""};
}

Answer step_model(Model& model, const Request& request) {
  const auto setting = std::ranges::find(model, request.key, &Request::key);
  const bool known = setting != model.end();
  if (request.verb == Verb::restart) return pantry::Words();
  if (request.verb == Verb::get)
    return known ? Answer(pantry::Words{setting->value}) : std::nullopt;
  if (known) model.erase(setting);
  if (request.verb == Verb::set) model.push_back(request);
  return known || request.verb == Verb::set ? Answer(pantry::Words()) : std::nullopt;
}

Answer step(pantry::Store& store, const Request& request) {
  if (request.verb == Verb::restart) {
    std::stringstream file;
    pantry::write(store, file);
    store = pantry::read(file);
    return pantry::Words();
  }
  const pantry::Reply reply =
      request.verb == Verb::set
          ? pantry::execute(store, {"set", request.key, request.value})
          : pantry::execute(store, {request.verb == Verb::get ? "get" : "remove", request.key});
  return reply.ok ? Answer(reply.words) : std::nullopt;
}

Model advance(Model model, const Request& request) {
  step_model(model, request);
  return model;
}

TEST_PROPERTY(Protocol, AgreesWithItsModel, (assay::Choices & c)) {
  const auto history = assay::commands(c, 50, Model(), next_request, advance);
  const auto valid = [](const auto& store, const auto& model) {
    return store.size() == model.size();
  };
  assay::agree(assay::Machine{pantry::Store(), Model(), step, step_model, valid}, history);
}

}  // namespace
