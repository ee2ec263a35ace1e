// cpp-httplib interprets a request before a handler sees it, and a test wants what the client sent.
// These are inline, since httplib.h is slow to compile.
#pragma once

#include <httplib.h>

#include "assay/http.hpp"

namespace assay::detail {

inline constexpr const char* content_type = "Content-Type";
/// Where a request's Content-Type waits while cpp-httplib reads the body. No client can send it.
inline constexpr const char* hidden_type = "hidden: Content-Type";
/// Marks a Content-Length that the client did not send.
inline constexpr const char* added_length = "hidden: Content-Length";

/// Keeps cpp-httplib from taking forms apart, from cutting the reply to a Range, and from waiting
/// for the body of a POST that has none.
inline httplib::Server::HandlerResponse keep_request_whole(const httplib::Request& request,
                                                           httplib::Response& /*response*/) {
  auto& parsed = const_cast<httplib::Request&>(request);  // The server's own, mutable, local.
  parsed.ranges.clear();
  if (!parsed.has_header("Content-Length") && !parsed.has_header("Transfer-Encoding")) {
    parsed.headers.insert({{"Content-Length", "0"}, {added_length, ""}});
  }
  while (auto header = parsed.headers.extract(content_type)) {
    header.key() = hidden_type;
    parsed.headers.insert(std::move(header));
  }
  return httplib::Server::HandlerResponse::Unhandled;
}

/// Undoes what `keep_request_whole` and cpp-httplib did to the headers.
inline ScriptedHttp::Request record_of(const httplib::Request& request) {
  ScriptedHttp::Request record{request.method, request.target, {}, request.body};
  for (const auto& [name, value] : request.headers) {
    const bool made_up = name.starts_with("REMOTE_") || name.starts_with("LOCAL_") ||
                         name == added_length ||
                         (name == "Content-Length" && request.has_header(added_length));
    if (!made_up) record.headers.emplace_back(name == hidden_type ? content_type : name, value);
  }
  return record;
}

}  // namespace assay::detail
