#include "harness/record/json_parser.hpp"

namespace clgauge {

// Copying or printing a JSON value recurses, so depth is limited before there is one.
nlohmann::json parse_json(std::string_view text) {
  constexpr int kDeepest = 16;
  int depth = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\\') ++i;
    if (c == '"') in_string = !in_string;
    if (in_string) continue;
    depth += (c == '[' || c == '{' ? 1 : 0) - (c == ']' || c == '}' ? 1 : 0);
    if (depth > kDeepest) throw std::invalid_argument("it is nested too deeply");
  }
  return nlohmann::json::parse(text);
}

}  // namespace clgauge
