// What the readers of TOML files share: errors that name the file and the line.
#pragma once

// toml++ 3.3 asserts that a key is well formed, just before it reports that it is not.
#define TOML_ASSERT(expression) static_assert(true)

#include <toml++/toml.h>

#include "harness/base/errors.hpp"
#include "harness/base/text.hpp"

namespace clgauge {

class TomlReader {
 public:
  explicit TomlReader(std::string origin) : origin_(std::move(origin)) {}

 protected:
  [[nodiscard]] toml::table parse(std::string_view text) const;

  [[noreturn]] void refuse(const toml::source_region& where, std::string_view problem) const;

  // In lower case.
  [[nodiscard]] std::string known_key(const toml::key& key,
                                      const std::vector<std::string>& known) const;

  std::string origin_;
};

}  // namespace clgauge
