#include "pantry/protocol.hpp"

namespace pantry {

Reply execute(Store& store, const Words& request) {
  const auto is = [&](std::string_view verb, std::size_t arguments) {
    return request.size() == arguments + 1 && request[0] == verb;
  };
  if (is("set", 2)) {
    store[request[1]] = request[2];
    return {.words = {}, .changed_store = true};
  }
  if (is("list", 0)) {
    Reply reply;
    for (const auto& entry : store) reply.words.push_back(entry.first);
    return reply;
  }
  if (!is("get", 1) && !is("remove", 1)) {
    return {.ok = false, .words = {"expected set KEY VALUE, get KEY, remove KEY or list"}};
  }
  const auto entry = store.find(request[1]);
  if (entry == store.end()) return {.ok = false, .words = {"no such key: " + request[1]}};
  if (is("get", 1)) return {.words = {entry->second}};
  store.erase(entry);
  return {.words = {}, .changed_store = true};
}

std::string to_line(const Reply& reply) {
  Words words = reply.words;
  words.insert(words.begin(), reply.ok ? "ok" : "error");
  return join_words(words);
}

}  // namespace pantry
