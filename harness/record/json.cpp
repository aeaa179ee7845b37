#include "harness/record/json.hpp"

#include <algorithm>

namespace clgauge {
namespace {

// Each structure lists its fields once, in `fields`, for both directions.
struct Writer {
  Json& json;

  template <class Value>
  void always(const char* key, const Value& value) {
    json[key] = value;
  }
  template <class Value>
  void if_set(const char* key, const Value& value) {
    if constexpr (requires { value.has_value(); }) {
      if (value) json[key] = *value;
    } else if constexpr (requires { value.empty(); }) {
      if (!value.empty()) json[key] = value;
    } else if (value != Value{}) {
      json[key] = value;
    }
  }
};

struct Reader {
  const Json& json;

  template <class Value>
  void always(const char* key, Value& value) {
    json.at(key).get_to(value);
  }
  template <class Value>
  void if_set(const char* key, Value& value) {
    if (!json.contains(key)) return;
    if constexpr (requires { value.has_value(); }) {
      always(key, value.emplace());
    } else {
      always(key, value);
    }
  }
};

}  // namespace

#define CLGAUGE_JSON_FIELDS(Type, fields)                               \
  void to_json(Json& json, const Type& value) {                         \
    Writer io{json};                                                    \
    fields(io, value);                                                  \
  }                                                                     \
  void from_json(const Json& json, std::type_identity_t<Type>& value) { \
    Reader io{json};                                                    \
    fields(io, value);                                                  \
  }

void to_json(Json& json, Status status) { json = name_of(status); }

void from_json(const Json& json, Status& status) {
  const auto* const name = std::ranges::find(kStatusNames, json.get<std::string>());
  if (name == kStatusNames.end()) throw std::invalid_argument("unknown status " + json_text(json));
  status = static_cast<Status>(name - kStatusNames.begin());
}

constexpr auto kExampleFields = [](auto& io, auto& example) {
  io.always("inputs", example.inputs);
  io.always("got", example.got);
  io.always("expected", example.expected);
  io.if_set("permitted", example.permitted);
  io.if_set("ulp", example.ulp);
  io.if_set("second_result", example.second_result);
  io.always("index", example.index);
  io.always("input_bits", example.input_bits);
  io.if_set("lanes", example.lanes);
  if (!example.lanes.empty()) io.always("lane", example.lane);
};
CLGAUGE_JSON_FIELDS(Example, kExampleFields)

constexpr auto kFailureKindFields = [](auto& io, auto& kind) {
  io.always("kind", kind.kind);
  io.always("count", kind.count);
  io.always("first", kind.first);
};
CLGAUGE_JSON_FIELDS(FailureKind, kFailureKindFields)

constexpr auto kCaseFields = [](auto& io, auto& result) {
  io.always("id", result.id);
  io.always("status", result.status);
  io.always("options", result.options);
  io.always("checked", result.checked);
  io.always("failed", result.failed);
  io.if_set("beyond_bound", result.beyond_bound);
  io.if_set("audited", result.audited);
  io.if_set("max_ulp", result.max_ulp);
  io.if_set("rule", result.rule);
  io.if_set("diagnosis", result.diagnosis);
  io.if_set("reason", result.reason);
  io.if_set("worst", result.worst);
  io.if_set("kinds", result.kinds);
  io.if_set("log", result.log);
};
CLGAUGE_JSON_FIELDS(CaseResult, kCaseFields)

constexpr auto kSupportFields = [](auto& io, auto& support) {
  io.always("supported", support.supported);
  io.always("subnormals", support.subnormals);
  io.always("infinities", support.infinities);
  io.always("rounds_to_nearest", support.rounds_to_nearest);
};
CLGAUGE_JSON_FIELDS(FormatSupport, kSupportFields)

constexpr auto kCapabilityFields = [](auto& io, auto& capabilities) {
  io.always("api_version", capabilities.api_version);
  io.always("languages", capabilities.languages);
  io.always("embedded", capabilities.embedded);
  io.always("correctly_rounded_divide_sqrt", capabilities.correctly_rounded_divide_sqrt);
  io.always("half", capabilities.half);
  io.always("float", capabilities.single);
  io.always("double", capabilities.double_precision);
};
CLGAUGE_JSON_FIELDS(Capabilities, kCapabilityFields)

constexpr auto kDeviceFields = [](auto& io, auto& device) {
  io.always("index", device.index);
  io.always("name", device.name);
  io.always("vendor", device.vendor);
  io.always("platform", device.platform);
  io.always("platform_version", device.platform_version);
  io.always("driver", device.driver);
  io.always("version", device.version);
  io.always("type", device.type);
  io.always("capabilities", device.capabilities);
};
CLGAUGE_JSON_FIELDS(DeviceInfo, kDeviceFields)

constexpr auto kDeviceResultFields = [](auto& io, auto& results) {
  kDeviceFields(io, results.device);
  io.if_set("notes", results.notes);
  io.always("cases", results.cases);
};
CLGAUGE_JSON_FIELDS(DeviceResults, kDeviceResultFields)

constexpr auto kRunFields = [](auto& io, auto& run) {
  int format = kResultsFormat;
  io.always("format", format);
  if (format != kResultsFormat)
    throw std::invalid_argument("it is in format " + std::to_string(format) +
                                ", which needs a newer clgauge");
  io.always("clgauge", run.version);
  io.always("started", run.started);
  io.always("system", run.system);
  io.always("suite", run.settings.suite);
  io.always("samples", run.settings.samples);
  io.always("seed", run.settings.seed);
  io.if_set("range", run.settings.range);
  io.if_set("problems", run.problems);
  io.always("devices", run.devices);
};
CLGAUGE_JSON_FIELDS(RunResults, kRunFields)

}  // namespace clgauge
