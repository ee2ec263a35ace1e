// The tables of TEST_EACH.
#pragma once

#include <initializer_list>
#include <iterator>
#include <memory>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

#include "assay/base/function_ref.hpp"
#include "assay/trial/body.hpp"

namespace assay {

template <class T>
struct Named {
  std::string name;
  T value;
};

/// A row that is called `Suite.Name[name]`, and not by its index.
template <class T>
Named<std::decay_t<T>> named(std::string name, T&& value) {
  return {std::move(name), std::forward<T>(value)};
}

namespace detail {

struct Table {
  std::size_t size;
  FunctionRef<std::string(std::size_t)> name;
  FunctionRef<std::string(std::size_t)> show;
  FunctionRef<void(std::size_t)> run;
  Position position;
};

/// Just before a table is made.
void before_table();
/// Does this process's share of the table: announces its rows, runs one, or runs them all. True
/// when other processes have the same table, which must then not be destroyed.
bool run_rows(const Table& table);

/// Runs `body` unless `set_up` failed or skipped the running row, and then always `tear_down`.
void run_row_with_fixture(FunctionRef<void()> set_up, FunctionRef<void()> body,
                          FunctionRef<void()> tear_down);

/// What a row in bare braces is, by the parameters of the body.
template <class Body>
struct RowFor;
template <class... Parameters>
struct RowFor<void (*)(Parameters...)> {
  using type = std::tuple<std::remove_cvref_t<Parameters>...>;
};
template <class Parameter>
struct RowFor<void (*)(Parameter)> {
  using type = std::remove_cvref_t<Parameter>;
};

template <class Braced, class Range>
auto rows_of(Range&& range) {
  std::vector<std::iter_value_t<decltype(std::begin(range))>> rows;
  for (auto&& row : range) {
    // A view's items are not its own to give away.
    if constexpr (std::is_copy_constructible_v<typename decltype(rows)::value_type>) {
      rows.push_back(row);
    } else {
      rows.push_back(std::move(row));
    }
  }
  return rows;
}
template <class Braced, class T>
std::vector<T> rows_of(std::vector<T>&& rows) {
  return std::move(rows);
}
template <class Braced, class T = Braced>
std::vector<T> rows_of(std::initializer_list<T> rows) {
  return rows;
}

template <class T>
inline constexpr bool is_named = false;
template <class T>
inline constexpr bool is_named<Named<T>> = true;

/// A row that is a tuple or a pair may be spread over several parameters.
template <class Body, class Value>
void call_with_row(Body body, Value& value) {
  if constexpr (std::is_invocable_v<Body, Value&>) {
    body(value);
  } else if constexpr (std::is_invocable_v<Body, Value>) {
    body(std::move(value));
  } else {
    std::apply([&](auto&... parts) { body(parts...); }, value);
  }
}

template <class Row, class Body, class Show>
void each_row(std::vector<Row> made, Body body, Show show, Position position) {
  auto rows = std::make_unique<std::vector<Row>>(std::move(made));
  const auto with_value = [&](std::size_t i, auto use) {
    if constexpr (is_named<Row>) {
      return use((*rows)[i].value);
    } else if constexpr (std::is_same_v<Row, bool>) {
      bool value = (*rows)[i];
      return use(value);
    } else {
      return use((*rows)[i]);
    }
  };
  const auto name = [&](std::size_t i) {
    if constexpr (is_named<Row>) {
      return (*rows)[i].name;
    } else {
      return std::to_string(i);
    }
  };
  const auto shown = [&](std::size_t i) { return with_value(i, show); };
  const auto run = [&](std::size_t i) {
    with_value(i, [&](auto& value) { call_with_row(body, value); });
  };
  if (run_rows({rows->size(), name, shown, run, position})) {
    [[maybe_unused]] static const void* volatile kept = nullptr;
    kept = rows.release();
  }
}

}  // namespace detail
}  // namespace assay
