// What the readers of TOML files share: errors that name the file and the line.
#pragma once

// toml++ 3.3 asserts that a key is well formed, just before it reports that it is not.
#define TOML_ASSERT(expression) static_assert(true)

#include <toml++/toml.h>

#include <algorithm>
#include <format>

#include "harness/base/errors.hpp"
#include "harness/base/text.hpp"
#include "harness/system/files.hpp"

namespace clgauge {

class TomlReader {
 public:
  explicit TomlReader(std::string origin) : origin_(std::move(origin)) {}

 protected:
  [[nodiscard]] toml::table parse(std::string_view text) const {
    const std::string clean = clean_text(std::string(text), origin_);
    // A trial parse refuses accented letters outside quotes, on which toml++ 3.3 is undefined.
    std::string ascii = clean;
    std::ranges::replace_if(ascii, [](unsigned char byte) { return byte > 127; }, '?');
    try {
      std::ignore = toml::parse(ascii);
      return toml::parse(clean);
    } catch (const toml::parse_error& error) {
      refuse(error.source(), error.description());
    }
  }

  [[noreturn]] void refuse(const toml::source_region& where, std::string_view problem) const {
    throw UsageError(std::format("{}:{}: {}", origin_, where.begin.line, problem));
  }

  // In lower case.
  [[nodiscard]] std::string known_key(const toml::key& key,
                                      const std::vector<std::string>& known) const {
    std::string name = lowercase(key.str());
    if (!std::ranges::contains(known, name))
      refuse(key.source(), std::format("unknown key '{}'; {}", key.str(), suggestion(name, known)));
    return name;
  }

  std::string origin_;
};

}  // namespace clgauge
