// The probes, suites and report page that are compiled into the program, so that they travel with
// it.
#pragma once

#include <optional>
#include <string_view>

namespace clgauge {

// `path` is relative to the source tree, such as "suites/smoke.toml".
std::optional<std::string_view> find_embedded_file(std::string_view path);

inline std::string_view embedded_file(std::string_view path) {
  return find_embedded_file(path).value();
}

}  // namespace clgauge
