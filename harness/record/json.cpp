#include "harness/record/json.hpp"

#include <algorithm>
#include <ranges>
#include <span>
#include <utility>

#include "harness/record/format_1.hpp"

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

// The library would make a count of any number: -1, 0.5 or 1e300.
template <class Value>
bool fits(const nlohmann::json& json) {
  if constexpr (std::is_integral_v<Value> && !std::is_same_v<Value, bool>) {
    return json.is_number_integer() && (json.is_number_unsigned() || json >= 0) &&
           std::in_range<Value>(json.get<std::uint64_t>());
  } else if constexpr (requires {
                         requires std::is_same_v<Value, std::vector<typename Value::value_type>>;
                       }) {
    return std::all_of(json.begin(), json.end(), fits<typename Value::value_type>);
  }
  return true;
}

struct Reader {
  const nlohmann::json& json;

  template <class Value>
  void always(const char* key, Value& value) {
    if (!fits<Value>(json.at(key)))
      throw std::invalid_argument(std::string(key) + " takes only whole numbers from 0 up");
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

template <class Enum>
Enum named(const auto& names, const nlohmann::json& json) {
  const auto name = std::ranges::find(names, json.get<std::string>());
  if (name == names.end()) throw std::invalid_argument("unknown value " + json.dump());
  return static_cast<Enum>(name - names.begin());
}

// Down to `levels`, each member gets a line; deeper ones share their parent's.
void write_lines(std::string& text, const Json& json, int levels, const std::string& indent) {
  if (levels == 0 || !json.is_structured() || json.empty() ||
      (json.is_array() && !json.front().is_object())) {
    text += json_text(json);
    return;
  }
  const char* separator = json.is_array() ? "[\n" : "{\n";
  for (const auto& member : json.items()) {
    text += std::exchange(separator, ",\n") + indent + ' ';
    if (json.is_object()) text += json_text(member.key()) + ": ";
    write_lines(text, member.value(), levels - 1, indent + ' ');
  }
  text += '\n' + indent + (json.is_array() ? ']' : '}');
}

}  // namespace

std::string json_lines_text(const RunResults& run) {
  std::string text;
  write_lines(text, run, 4, "");
  return text + '\n';
}

#define CLGAUGE_JSON_FIELDS(Type, fields)                                         \
  void to_json(Json& json, const Type& value) {                                   \
    Writer io{json};                                                              \
    fields(io, value);                                                            \
  }                                                                               \
  void from_json(const nlohmann::json& json, std::type_identity_t<Type>& value) { \
    Reader io{json};                                                              \
    fields(io, value);                                                            \
  }

#define CLGAUGE_JSON_NAMES(Enum, names)                                                     \
  void to_json(Json& json, Enum value) { json = (names)[static_cast<std::size_t>(value)]; } \
  void from_json(const nlohmann::json& json, std::type_identity_t<Enum>& value) {           \
    value = named<Enum>(names, json);                                                       \
  }

// NOLINTBEGIN(misc-use-internal-linkage): the library finds these in the namespace of their type.
CLGAUGE_JSON_NAMES(Status, kStatusNames)
CLGAUGE_JSON_NAMES(Standing, kStandingNames)
CLGAUGE_JSON_NAMES(DeviceType, kDeviceTypeNames)
CLGAUGE_JSON_NAMES(Reason, std::views::transform(kReasons, &ReasonRow::name))
CLGAUGE_JSON_NAMES(Cause, cause_names())
CLGAUGE_JSON_NAMES(Apart, kApartNames)

// A row, because there are hundreds of thousands of them.
void to_json(Json& json, const TracePoint& point) {
  json = Json::array({point.inputs, point.got, point.ulp ? Json(*point.ulp) : Json(), point.fails});
}

void from_json(const nlohmann::json& row, TracePoint& point) {
  point = {row.at(0), row.at(1),
           row.at(2).is_null() ? std::nullopt : std::optional(row.at(2).get<double>()), row.at(3)};
}

void to_json(Json& json, const PlacedSymptom& symptom) {
  json = Json::array({symptom.kind, place_text(symptom.place), symptom.count.value_or(0)});
  if (symptom.off) json.push_back(*symptom.off);
}

void from_json(const nlohmann::json& row, PlacedSymptom& symptom) {
  const std::string kind = row.at(0);
  const std::optional<Place> place = parse_place(row.at(1));
  const bool has_size = row.size() > 3;
  if (!is_kind_name(kind) || !place || !fits<std::uint64_t>(row.at(2)) ||
      (has_size && !(row.at(3).is_number_integer() && row.at(3) > -2000 && row.at(3) < 2000)))
    throw std::invalid_argument("a symptom is not a kind, a place, a count and perhaps a size");
  symptom = {kind, *place, row.at(2).get<std::uint64_t>(),
             has_size ? std::optional(row.at(3).get<int>()) : std::nullopt};
}
// NOLINTEND(misc-use-internal-linkage)

constexpr auto kDiagnosisFields = [](auto& io, auto& diagnosis) {
  io.always("kind", diagnosis.cause);
  io.if_set("subject", diagnosis.subject);
  io.if_set("place", diagnosis.place);
  io.if_set("has_exceptions", diagnosis.has_exceptions);
  io.if_set("lane", diagnosis.lane);
  io.if_set("only_literals", diagnosis.only_literals);
  io.if_set("company", diagnosis.company);
  io.if_set("only_solitary", diagnosis.only_solitary);
  io.if_set("apart", diagnosis.apart);
  io.if_set("marked_outputs", diagnosis.marked_outputs);
  io.if_set("recorded", diagnosis.recorded);
};
CLGAUGE_JSON_FIELDS(Diagnosis, kDiagnosisFields)

constexpr auto kExampleFields = [](auto& io, auto& example) {
  io.if_set("element", example.element);
  io.if_set("input_names", example.input_names);
  io.always("inputs", example.inputs);
  io.always("got", example.got);
  io.always("expected", example.expected);
  io.if_set("permitted", example.permitted);
  io.if_set("ulp", example.ulp);
  io.if_set("second_result", example.second_result);
  io.always("index", example.index);
  io.always("input_bits", example.input_bits);
  io.if_set("lanes", example.lanes);
  io.if_set("lane_bits", example.lane_bits);
  io.if_set("literals", example.literals);
  io.if_set("call", example.call);
  if (!example.lanes.empty()) io.always("lane", example.lane);
};
CLGAUGE_JSON_FIELDS(Example, kExampleFields)

constexpr auto kFailureKindFields = [](auto& io, auto& kind) {
  io.always("kind", kind.kind);
  io.always("count", kind.count);
  io.always("first", kind.first);
};
CLGAUGE_JSON_FIELDS(FailureKind, kFailureKindFields)

constexpr auto kDisputedFields = [](auto& io, auto& disputed) {
  io.always("name", disputed.name);
  io.always("reading", disputed.reading);
  io.always("count", disputed.count);
  io.always("first", disputed.first);
};
CLGAUGE_JSON_FIELDS(DisputedResults, kDisputedFields)

constexpr auto kCaseFields = [](auto& io, auto& result) {
  io.always("id", result.id);
  io.always("status", result.status);
  io.always("options", result.options);
  io.always("checked", result.checked);
  io.always("failed", result.failed);
  io.if_set("beyond_bound", result.beyond_bound);
  io.if_set("audited", result.audited);
  io.if_set("searched", result.searched);
  io.if_set("max_ulp", result.max_ulp);
  io.if_set("bound_ulp", result.bound_ulp);
  io.if_set("baseline", result.standing);
  io.if_set("excesses", result.excesses);
  io.if_set("note", result.note);
  io.if_set("repeated", result.repeated);
  io.if_set("rule", result.rule);
  std::string diagnosis = result.diagnosis.text();
  io.if_set("diagnosis", diagnosis);
  io.if_set("cause", result.diagnosis);
  io.if_set("reason", result.reason);
  io.if_set("reason_kind", result.reason_kind);
  if constexpr (requires { result = {}; }) type_recorded_words(result, diagnosis);
  io.if_set("worst", result.worst);
  io.if_set("kinds", result.kinds);
  io.if_set("symptoms", result.symptoms);
  io.if_set("disputes", result.disputes);

  io.if_set("outputs", result.outputs);
  io.if_set("output_fingerprint", result.output_fingerprint);
  io.if_set("clang", result.clang);
  io.if_set("log", result.log);
  io.if_set("trace", result.trace);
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
  io.always("driver_build", device.driver_build);
  io.always("version", device.version);
  io.always("type", device.type);
  io.always("capabilities", device.capabilities);
};
CLGAUGE_JSON_FIELDS(DeviceInfo, kDeviceFields)

constexpr auto kDeviceResultFields = [](auto& io, auto& results) {
  kDeviceFields(io, results.device);
  io.if_set("baseline_driver", results.baseline_driver);
  io.if_set("quirks", results.quirks);
  io.if_set("notes", results.notes);
  io.always("cases", results.cases);
  io.if_set("traces", results.traces);
  if (results.device.capabilities.languages.empty())
    throw std::invalid_argument("a device has no language");
};
CLGAUGE_JSON_FIELDS(DeviceResults, kDeviceResultFields)

constexpr auto kShardFields = [](auto& io, auto& shard) {
  io.always("index", shard.index);
  io.always("count", shard.count);
  io.always("positions", shard.positions);
};
CLGAUGE_JSON_FIELDS(Shard, kShardFields)

constexpr auto kTranslationFields = [](auto& io, auto& translation) {
  io.if_set("code", translation.code);
  io.if_set("errors", translation.errors);
  io.if_set("warnings", translation.warnings);
};
CLGAUGE_JSON_FIELDS(Translation, kTranslationFields)

constexpr auto kKernelProbeFields = [](auto& io, auto& probe) {
  io.always("name", probe.name);
  io.always("source", probe.source);
  io.if_set("kernel", probe.kernel);
  io.if_set("global", probe.global);
  io.if_set("local", probe.local);
  io.if_set("arguments", probe.arguments);
  io.if_set("files", probe.files);
  io.if_set("judged_items", probe.judged_items);
  io.if_set("is_expression", probe.is_expression);
  io.always("translations", probe.translations);
  io.if_set("device_macros", probe.device_macros);
  io.if_set("unasked_flags", probe.unasked_flags);
  for (const auto* extent : {&probe.global, &probe.local}) check_extent(*extent, "the size");
};
CLGAUGE_JSON_FIELDS(KernelProbe, kKernelProbeFields)

constexpr auto kToolchainFields = [](auto& io, auto& choice) {
  io.if_set("name", choice.name);
  io.if_set("board", choice.board);
  io.if_set("images", choice.images);
};
CLGAUGE_JSON_FIELDS(ToolchainChoice, kToolchainFields)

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
  io.if_set("check", run.settings.check);
  io.if_set("toolchain", run.settings.toolchain);
  io.if_set("search", run.settings.search);
  io.always("selection", run.selection);
  io.if_set("shard", run.shard);
  io.if_set("problems", run.problems);
  io.if_set("unfinished", run.is_unfinished);
  if constexpr (requires { run = {}; }) type_recorded_words(run);
  io.always("devices", run.devices);
  io.if_set("kernel", run.user_kernel);
};
CLGAUGE_JSON_FIELDS(RunResults, kRunFields)

}  // namespace clgauge
