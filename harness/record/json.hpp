// Results to and from JSON, for results.json and for the messages of worker processes.
#pragma once

#include <nlohmann/json.hpp>

#include "harness/model/results.hpp"

namespace clgauge {

// For writing. What is read is an nlohmann::json, whose objects come sorted; see parse_json.
using Json = nlohmann::ordered_json;

void to_json(Json& json, const Example& value);
void from_json(const nlohmann::json& json, Example& value);
void to_json(Json& json, const CaseResult& value);
void from_json(const nlohmann::json& json, CaseResult& value);
void to_json(Json& json, const TracePoint& point);
void from_json(const nlohmann::json& row, TracePoint& point);
void to_json(Json& json, const DeviceInfo& value);
void from_json(const nlohmann::json& json, DeviceInfo& value);
void to_json(Json& json, const KernelProbe& value);
void from_json(const nlohmann::json& json, KernelProbe& value);
void to_json(Json& json, const ToolchainChoice& value);
void from_json(const nlohmann::json& json, ToolchainChoice& value);
void to_json(Json& json, const RunResults& value);
void from_json(const nlohmann::json& json, RunResults& value);

// The text of results.json: a line per case, for grep and diff.
std::string json_lines_text(const RunResults& run);

// Bytes from a driver that are not UTF-8 become U+FFFD.
inline std::string json_text(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace clgauge
