#include "reference/formatting.hpp"

namespace clgauge {

std::string vformatted(std::string_view pattern, std::format_args arguments) {
  return std::vformat(pattern, arguments);
}

}  // namespace clgauge
