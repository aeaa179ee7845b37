#include "harness/repro/received_settings.hpp"

#include <boost/algorithm/string.hpp>
#include <regex>

#include "harness/base/errors.hpp"
#include "harness/base/text.hpp"
#include "harness/toolchain/toolchain.hpp"

namespace clgauge {

void require_shipped(const ToolchainChoice& recorded) {
  if (!Toolchain::is_shipped(recorded.name))
    throw UsageError(formatted(
        "these results name a toolchain file, whose commands would be run; if you trust it, add "
        "--toolchain {}",
        shell_word(recorded.name)));
  if (recorded.board.starts_with('-') ||
      !boost::all(recorded.board, boost::is_alnum() || boost::is_any_of("_-.")))
    throw UsageError(formatted(
        "these results name an unusual board; if you trust it, add --toolchain {} --board {}",
        shell_word(recorded.name), shell_word(recorded.board)));
}

void require_harmless(const std::string& options) {
  static const std::regex harmless(R"(-cl-[a-z0-9-]+|--?fpc|--?fp-relaxed|-D\w+(=[\w.+-]*)?)");
  constexpr std::size_t kLongestOption = 256;
  for (const std::string& word : BuildOptions::parse(options).unknown) {
    if (word.size() > kLongestOption || !std::regex_match(word, harmless))
      throw UsageError(formatted(
          "these results give the compiler the option {}, which could make it read or write files; "
          "if you trust them, add --options {}",
          shell_word(word), shell_word(options)));
  }
}

}  // namespace clgauge
