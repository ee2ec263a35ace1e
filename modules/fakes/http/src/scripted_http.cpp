#include <httplib.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <list>
#include <mutex>

#include "assay/base/format.hpp"
#include "assay/base/own_work.hpp"
#include "assay/fakes/script.hpp"
#include "assay/http.hpp"
#include "assay/system/loopback.hpp"
#include "assay/system/signals.hpp"
#include "assay/system/threads.hpp"
#include "assay/trial/last_check.hpp"
#include "exchange.hpp"

namespace assay {
namespace {

namespace os = detail::os;

constexpr const char* content_type = "Content-Type";

/// The one that this thread serves; cpp-httplib does not pass it to a handler.
thread_local detail::HttpExchange* own_exchange = nullptr;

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

/// Has cpp-httplib read the body of every method as it does a POST's, and keeps it from decoding
/// that body, from waiting for one that is not there, and from cutting the reply to a Range.
httplib::Server::HandlerResponse keep_request_whole(const httplib::Request& request,
                                                    httplib::Response& /*response*/) {
  auto& parsed = const_cast<httplib::Request&>(request);  // The server's own, mutable, local.
  parsed.method = "POST";
  parsed.ranges.clear();
  parsed.headers.erase(content_type);
  parsed.headers.erase("Content-Encoding");
  if (!parsed.has_header("Content-Length") && !parsed.has_header("Transfer-Encoding")) {
    parsed.headers.emplace("Content-Length", "0");
  }
  return httplib::Server::HandlerResponse::Unhandled;
}

bool send_piece(const ScriptedHttp::Reply& reply, std::size_t offset, httplib::DataSink& sink) {
  if (offset > 0) own_exchange->sleep(reply.pause);
  const std::size_t left = reply.reset_after.value_or(reply.body.size()) - offset;
  if (left == 0) {
    os::reset_connection(own_exchange->socket());
    return false;
  }
  return sink.write(reply.body.data() + offset,
                    reply.piece_size == 0 ? left : std::min(left, reply.piece_size));
}

}  // namespace

class ScriptedHttp::Server {
 public:
  explicit Server(Position position) : position_(position) {
    // cpp-httplib would have the whole process ignore SIGPIPE; its threads block it here instead.
    os::keeping_sigpipe([this] { http_.emplace(listener_.socket.get()); });
    http_->set_pre_routing_handler(keep_request_whole);
    http_->Post(R"([\s\S]*)", httplib::Server::Handler([this](const auto& request, auto& response) {
                  // The reply to a HEAD has no body.
                  const_cast<httplib::Request&>(request).method = own_exchange->method();
                  answer(request, response);
                }));
    http_->set_error_handler(httplib::Server::Handler(
        [this](const auto& request, auto& response) { note_rejected(request, response); }));
    thread_ = start_thread([this] { accept_until_stopped(); });
  }

  ~Server() {
    stopping_ = true;
    detail::check_script([this] { check(); });
    thread_.join();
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

  std::uint16_t port() const { return listener_.port; }

 private:
  struct Client {
    std::atomic<bool> served = false;
    std::thread thread;
    ~Client() {
      if (thread.joinable()) thread.join();
    }
  };

  template <class Body>
  std::thread start_thread(Body body) {
    return os::start_background_thread([this, body] { noting_trouble(body); });
  }

  void noting_trouble(detail::FunctionRef<void()> body) {
    try {
      body();
    } catch (const std::exception& error) {
      const std::lock_guard lock(mutex_);
      unforeseen_.push_back(fmt::format("an error of its own: {}", error.what()));
    }
  }

  void accept_until_stopped() {
    while (!stopping_) {
      std::array<os::Interest, 2> interests = {{{hurry_.read.get()}, {listener_.socket.get()}}};
      os::wait_for(interests, std::chrono::microseconds(-1));
      const std::lock_guard lock(clients_mutex_);
      if (!stopping_) accept_waiting();
    }
  }

  void accept_waiting() {
    clients_.remove_if([](const Client& client) { return client.served.load(); });
    while (os::Descriptor socket = os::accept_connection(listener_.socket.get())) {
      const auto exchange =
          std::make_shared<detail::HttpExchange>(std::move(socket), hurry_.read.get());
      Client& client = clients_.emplace_back();
      client.thread = start_thread([this, exchange, &client] {
        own_exchange = exchange.get();
        http_->serve(*exchange);
        os::finish_sending(exchange->socket());
        client.served = true;
      });
    }
  }

  /// Serves all that clients have sent by now, without delays, and ends their connections.
  void catch_up() {
    const std::lock_guard lock(clients_mutex_);
    char byte = '!';
    os::write_all(hurry_.write.get(), {&byte, 1});
    noting_trouble([this] { accept_waiting(); });
    clients_.clear();
    if (!stopping_) os::read_some(hurry_.read.get(), {&byte, 1});
  }

  void check() {
    catch_up();
    const std::lock_guard lock(mutex_);
    for (const std::string& request : unforeseen_) {
      detail::fail_unforeseen(position_, "ScriptedHttp did not foresee " + request);
    }
    for (const Step& step : steps_) {
      detail::fail_unused(step.position,
                          fmt::format("ScriptedHttp has an unused reply: {} {} never came",
                                      step.method, step.target));
    }
  }

  Reply take_reply(const httplib::Request& request) {
    const std::lock_guard lock(mutex_);
    requests_.push_back({request.method, request.target, own_exchange->headers(), request.body});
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
    own_exchange->sleep(reply.delay);
    if (reply.reset_after == 0) os::reset_connection(own_exchange->socket());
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
        [reply = std::move(reply)](std::size_t offset, std::size_t /*length*/,
                                   httplib::DataSink& sink) {
          return send_piece(reply, offset, sink);
        });
  }

  /// Told of every error status. A scripted reply has a type; one of cpp-httplib's own has none.
  void note_rejected(const httplib::Request& request, const httplib::Response& response) {
    if (response.has_header(content_type)) return;
    const std::lock_guard lock(mutex_);
    unforeseen_.push_back(
        fmt::format("a request that it could not serve (status {}): {}", response.status,
                    detail::show_bytes(own_exchange->method() + " " + request.target)));
  }

  Position position_;
  os::LoopbackListener listener_ = os::listen_on_loopback();
  os::Pipe hurry_ = os::make_pipe();
  std::optional<detail::HttpProtocol> http_;
  std::mutex mutex_;  ///< For the next three.
  std::list<Step> steps_;
  std::vector<Request> requests_;
  std::vector<std::string> unforeseen_;
  std::mutex clients_mutex_;
  std::list<Client> clients_;
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
  detail::LastCheck if_leaked_{[this] { check(); }};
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
