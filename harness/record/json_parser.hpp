// JSON from files, which may be damaged.
#pragma once

#include <nlohmann/json.hpp>
#include <string_view>

namespace clgauge {

// Throws if it is not JSON, or is nested deeper than any file of ours. Objects come sorted by key,
// since keeping their order takes quadratic time.
nlohmann::json parse_json(std::string_view text);

}  // namespace clgauge
