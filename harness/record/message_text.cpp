#include "harness/record/message_text.hpp"

#include <boost/algorithm/hex.hpp>

#include "harness/base/text.hpp"
#include "harness/record/json.hpp"

namespace clgauge {
namespace {

template <class Value, class... Types>
concept Among = (std::same_as<std::remove_const_t<Value>, Types> || ...);

// The members of each structure, which does not compile if one is left out.
auto members(Among<Opened, ListDevices> auto& /*empty*/) { return std::tuple(); }

auto members(Among<JobDone, Advanced, NextCall, Note, CallEnded> auto& value) {
  auto& [a] = value;
  return std::tie(a);
}

auto members(Among<DriverState, LoadDriver, OpenDevice, RunTrial, NamedTrace, BuiltBinary, Readback,
                   View> auto& value) {
  auto& [a, b] = value;
  return std::tie(a, b);
}

auto members(Among<CallBegan> auto& value) {
  auto& [a, b, c] = value;
  return std::tie(a, b, c);
}

auto members(Among<TestProgram, Inventory, Task, Image, Grid> auto& value) {
  auto& [a, b, c, d] = value;
  return std::tie(a, b, c, d);
}

auto members(Among<Trial, RunJob, WorkerFailure, InputSettings> auto& value) {
  auto& [a, b, c, d, e] = value;
  return std::tie(a, b, c, d, e);
}

auto members(Among<Case, Argument> auto& value) {
  auto& [a, b, c, d, e, f] = value;
  return std::tie(a, b, c, d, e, f);
}

auto members(Among<Launch> auto& value) {
  return std::tie(value.dimensions, value.global, value.local, value.offset, value.arguments);
}

template <class Value>
concept Bytes = Among<Value, std::string, std::vector<std::byte>, AlignedBytes>;

template <class Value>
concept Variant = Among<Value, Request, Message, Event, Answer>;

template <class Value>
concept List =
    requires { typename Value::value_type; } && !requires { typename Value::mapped_type; };

// Bytes go in hexadecimal and doubles as bits, since JSON holds neither all text nor an infinity.
// A row of a table goes by its number.
template <class Value>
Json packed(const Value& value) {
  if constexpr (Bytes<Value>) {
    return boost::algorithm::hex(
        std::string(reinterpret_cast<const char*>(value.data()), value.size()));
  } else if constexpr (Among<Value, double>) {
    return std::bit_cast<std::uint64_t>(value);
  } else if constexpr (Among<Value, const Function*>) {
    return value != nullptr ? Json(value - function_table().data()) : Json();
  } else if constexpr (Among<Value, const Format*>) {
    return value != nullptr ? Json(std::ranges::find(kAllFormats, value) - kAllFormats.begin())
                            : Json();
  } else if constexpr (Variant<Value>) {
    return Json::array(
        {value.index(), std::visit([](const auto& held) { return packed(held); }, value)});
  } else if constexpr (requires { *value; }) {
    return value ? packed(*value) : Json();
  } else if constexpr (requires { members(value); }) {
    return std::apply([](const auto&... each) { return Json::array({packed(each)...}); },
                      members(value));
  } else if constexpr (List<Value>) {
    Json list = Json::array();
    for (const auto& each : value) list.push_back(packed(each));
    return list;
  } else {
    return value;
  }
}

template <class Value>
void unpack(const nlohmann::json& json, Value& value);

template <std::size_t Index = 0>
void unpack_alternative(const nlohmann::json& json, Variant auto& value) {
  if constexpr (Index < std::variant_size_v<std::remove_reference_t<decltype(value)>>) {
    if (json.at(0) != Index) return unpack_alternative<Index + 1>(json, value);
    return unpack(json.at(1), value.template emplace<Index>());
  }
  throw std::invalid_argument("there is no such message");
}

template <class Value>
void unpack(const nlohmann::json& json, Value& value) {
  if (json.is_null()) return;
  if constexpr (Bytes<Value>) {
    const std::string bytes = boost::algorithm::unhex(json.get<std::string>());
    const auto* const first = reinterpret_cast<const Value::value_type*>(bytes.data());
    value.assign(first, first + bytes.size());
  } else if constexpr (Among<Value, double>) {
    value = std::bit_cast<double>(json.get<std::uint64_t>());
  } else if constexpr (Among<Value, const Function*>) {
    value = &function_table()[json.get<std::size_t>()];
  } else if constexpr (Among<Value, const Format*>) {
    value = kAllFormats.at(json.get<std::size_t>());
  } else if constexpr (Variant<Value>) {
    unpack_alternative(json, value);
  } else if constexpr (Among<Value, std::shared_ptr<const KernelProbe>>) {
    value = std::make_shared<const KernelProbe>(json.get<KernelProbe>());
  } else if constexpr (requires { *value; }) {
    unpack(json, value.emplace());
  } else if constexpr (requires { members(value); }) {
    std::apply([&, at = 0](auto&... each) mutable { (unpack(json.at(at++), each), ...); },
               members(value));
  } else if constexpr (List<Value>) {
    if constexpr (requires { value.resize(0); }) value.resize(json.size());
    for (std::size_t i = 0; i < value.size(); ++i) unpack(json.at(i), value[i]);
  } else {
    json.get_to(value);
  }
}

template <class Value>
std::optional<Value> decoded(const std::string& line) {
  try {
    const auto json = nlohmann::json::parse(line);
    Value value;
    unpack_alternative(json, value);
    return value;
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

}  // namespace

std::string encoded(const Request& request) { return json_text(packed(request)); }
std::string encoded(const Message& message) { return json_text(packed(message)); }

std::optional<Request> decoded_request(const std::string& line) { return decoded<Request>(line); }
std::optional<Message> decoded_message(const std::string& line) { return decoded<Message>(line); }

std::string trace_name(const Trace& trace) { return fingerprint(json_text(trace)); }

}  // namespace clgauge
