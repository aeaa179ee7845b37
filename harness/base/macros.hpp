// The macros that fill in a probe.
#pragma once

#include <string>
#include <string_view>

namespace clgauge {

class Macros {
 public:
  void define(const std::string& name, std::string_view value) {
    definitions_.append("#define " + name + " ").append(value) += '\n';
    removals_ += "#undef " + name + "\n";
  }

  // They hold for `text` alone.
  [[nodiscard]] std::string around(std::string_view text) const {
    return std::string(definitions_).append(text) + removals_;
  }

 private:
  std::string definitions_;
  std::string removals_;
};

}  // namespace clgauge
