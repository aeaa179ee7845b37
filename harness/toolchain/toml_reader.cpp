#include "harness/toolchain/toml_reader.hpp"

#include <algorithm>

#include "harness/system/files.hpp"

namespace clgauge {

toml::table TomlReader::parse(std::string_view text) const {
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

void TomlReader::refuse(const toml::source_region& where, std::string_view problem) const {
  throw UsageError(formatted("{}:{}: {}", origin_, where.begin.line, problem));
}

std::string TomlReader::known_key(const toml::key& key,
                                  const std::vector<std::string>& known) const {
  std::string name = lowercase(key.str());
  if (!std::ranges::contains(known, name))
    refuse(key.source(), formatted("unknown key '{}'; {}", key.str(), suggestion(name, known)));
  return name;
}

}  // namespace clgauge
