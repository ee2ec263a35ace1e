#include <httplib.h>

#include <algorithm>
#include <array>
#include <condition_variable>
#include <list>
#include <mutex>

#include "assay/base/format.hpp"
#include "assay/base/own_work.hpp"
#include "assay/fakes/script.hpp"
#include "assay/http.hpp"
#include "assay/system/loopback.hpp"
#include "assay/system/signals.hpp"
#include "assay/system/threads.hpp"
#include "whole_request.hpp"

namespace assay {
namespace {

using detail::content_type;

constexpr std::array<std::string_view, 7> http_methods = {"GET",   "HEAD",   "POST",   "PUT",
                                                          "PATCH", "DELETE", "OPTIONS"};

bool same_header(std::string_view a, std::string_view b) {
  return std::ranges::equal(
      a, b, [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); });
}

void check_reply(const std::string& method, const std::string& target,
                 const ScriptedHttp::Reply& reply) {
  if (std::ranges::find(http_methods, method) == http_methods.end()) {
    throw detail::error(
        "ScriptedHttp: the method {} is none of GET, HEAD, POST, PUT, PATCH, DELETE and OPTIONS",
        detail::show_bytes(method));
  }
  if (!target.starts_with('/')) {
    throw detail::error("ScriptedHttp: the target {} must start with \"/\"",
                        detail::show_bytes(target));
  }
  if (reply.status < 200 || reply.status > 599) {
    throw detail::error("ScriptedHttp: the status {} is not from 200 to 599", reply.status);
  }
  if (reply.reset_after.value_or(0) >= std::max<std::size_t>(reply.body.size(), 1)) {
    throw Error("ScriptedHttp: reset_after must be 0, or less than the size of the body");
  }
  for (const auto& [name, value] : reply.headers) {
    if (name.empty() || (name + value).find_first_of("\r\n") != std::string::npos ||
        same_header(name, "Content-Length") || same_header(name, "Transfer-Encoding")) {
      throw detail::error(
          "ScriptedHttp: cannot send the header {}; for a reply that is malformed or framed by "
          "hand, use ScriptedNet",
          detail::show_bytes(name));
    }
  }
}

}  // namespace

class ScriptedHttp::Server {
 public:
  explicit Server(Position position) : position_(position) {
    // cpp-httplib would have the whole process ignore SIGPIPE; its threads block it here instead.
    detail::os::keeping_sigpipe([this] { http_.emplace(); });
    const httplib::Server::Handler handler = [this](const auto& request, auto& response) {
      answer(request, response);
    };
    const std::string any = R"([\s\S]*)";
    http_->Get(any, handler).Post(any, handler).Put(any, handler).Patch(any, handler);
    http_->Delete(any, handler).Options(any, handler);
    http_->set_pre_routing_handler(detail::keep_request_whole);
    http_->set_error_handler(httplib::Server::Handler(
        [this](const auto& request, auto& response) { note_rejected(request, response); }));
    // By default it sets SO_REUSEPORT, under which two tests could be given one port.
    http_->set_socket_options([](auto /*socket*/) {});
    http_->set_keep_alive_max_count(1).set_tcp_nodelay(true);
    port_ = http_->bind_to_any_port("127.0.0.1");
    if (port_ < 0) detail::os::throw_errno("listen on", "127.0.0.1");
    thread_ = detail::os::start_background_thread([this] {
      http_->listen_after_bind();
      has_ended_ = true;
    });
    // Until it runs, a request to stop would be lost.
    while (!http_->is_running() && !has_ended_) std::this_thread::yield();
  }

  ~Server() {
    {
      const std::lock_guard lock(mutex_);
      stopping_ = true;
    }
    stopped_.notify_all();
    http_->stop();
    thread_.join();
    detail::check_script([this] {
      for (const std::string& request : unforeseen_) {
        detail::fail_unforeseen(position_, "ScriptedHttp did not foresee " + request);
      }
      for (const Step& step : steps_) {
        detail::fail_unused(step.position,
                            fmt::format("ScriptedHttp has an unused reply: {} {} never came",
                                        step.method, step.target));
      }
    });
  }

  struct Step {
    std::string method;
    std::string target;
    Reply reply;
    Position position;

    bool matches(const httplib::Request& request) const {
      const std::string_view sent = request.target;
      return request.method == method &&
             (sent == target || sent.substr(0, sent.find('?')) == target);
    }
  };

  void script(Step step) {
    const std::lock_guard lock(mutex_);
    steps_.push_back(std::move(step));
  }

  std::vector<Request> requests() {
    const std::lock_guard lock(mutex_);
    return requests_;
  }

  std::uint16_t port() const { return static_cast<std::uint16_t>(port_); }

 private:
  Reply take_reply(const httplib::Request& request) {
    const std::lock_guard lock(mutex_);
    requests_.push_back(detail::record_of(request));
    const auto step = std::ranges::find_if(steps_, [&](auto& it) { return it.matches(request); });
    if (step == steps_.end()) {
      unforeseen_.push_back(fmt::format("{} {}", request.method, request.target));
      return {.status = 501, .body = "ScriptedHttp did not foresee this request\n"};
    }
    Reply reply = std::move(step->reply);
    steps_.erase(step);
    return reply;
  }

  void answer(const httplib::Request& request, httplib::Response& response) {
    Reply reply = take_reply(request);
    sleep_unless_stopped(reply.delay);
    if (reply.reset_after == 0) reset(request.remote_port);
    response.status = reply.status;
    std::string type = "text/plain";
    for (const auto& [name, value] : reply.headers) {
      if (same_header(name, content_type)) {
        type = value;
      } else {
        response.set_header(name, value);
      }
    }
    // A provider's body is never compressed, so the client gets the scripted bytes.
    const std::size_t size = reply.body.size();
    if (size == 0) return response.set_content("", type);
    response.set_content_provider(
        size, type,
        [this, reply = std::move(reply), client = request.remote_port](
            std::size_t offset, std::size_t /*length*/, httplib::DataSink& sink) {
          return send_piece(reply, offset, client, sink);
        });
  }

  bool send_piece(const Reply& reply, std::size_t offset, int client_port,
                  httplib::DataSink& sink) {
    if (offset > 0) sleep_unless_stopped(reply.pause);
    const std::size_t left = reply.reset_after.value_or(reply.body.size()) - offset;
    if (left == 0) {
      reset(client_port);
      return false;
    }
    return sink.write(reply.body.data() + offset,
                      reply.piece_size == 0 ? left : std::min(left, reply.piece_size));
  }

  /// Told of every error status. A scripted reply has a type; one of cpp-httplib's own has none.
  void note_rejected(const httplib::Request& request, const httplib::Response& response) {
    if (response.has_header(content_type)) return;
    const std::lock_guard lock(mutex_);
    unforeseen_.push_back(fmt::format("a request that it could not serve (status {}): {}",
                                      response.status,
                                      detail::show_bytes(request.method + " " + request.target)));
  }

  void reset(int client_port) const {
    if (const auto socket = detail::os::find_connection(port_, client_port)) {
      detail::os::reset_connection(*socket);
    }
  }

  void sleep_unless_stopped(std::chrono::milliseconds span) {
    std::unique_lock lock(mutex_);
    stopped_.wait_for(lock, std::min(span, detail::longest_delay), [this] { return stopping_; });
  }

  Position position_;
  std::mutex mutex_;
  std::condition_variable stopped_;
  bool stopping_ = false;
  std::list<Step> steps_;
  std::vector<Request> requests_;
  std::vector<std::string> unforeseen_;
  std::optional<httplib::Server> http_;
  int port_ = 0;
  std::atomic<bool> has_ended_ = false;
  std::thread thread_;
};

std::optional<std::string> ScriptedHttp::Request::header(std::string_view name) const {
  for (const auto& [key, value] : headers) {
    if (same_header(key, name)) return value;
  }
  return std::nullopt;
}

ScriptedHttp::ScriptedHttp(Position position) : server_(std::make_unique<Server>(position)) {}

ScriptedHttp::~ScriptedHttp() = default;

ScriptedHttp& ScriptedHttp::expect(std::string method, std::string target, Reply reply,
                                   Position position) {
  check_reply(method, target, reply);
  server_->script({std::move(method), std::move(target), std::move(reply), position});
  return *this;
}

std::uint16_t ScriptedHttp::port() const { return server_->port(); }

std::string ScriptedHttp::url(std::string_view target) const {
  return fmt::format("http://127.0.0.1:{}{}", port(), target);
}

std::vector<ScriptedHttp::Request> ScriptedHttp::requests() const {
  const detail::OwnWork exempt;
  return server_->requests();
}

}  // namespace assay
