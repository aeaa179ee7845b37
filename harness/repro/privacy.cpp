#include "harness/repro/privacy.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string.hpp>
#include <filesystem>
#include <vector>

#include "harness/device/quirks.hpp"
#include "harness/system/host.hpp"
#include "reference/formatting.hpp"

namespace clgauge {
namespace {

void replace_word(std::string& text, const std::string& word, std::string_view stand_in) {
  const auto is_letter = [&](std::size_t at) {
    return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
  };
  for (std::size_t at = text.find(word); word.size() > 2 && at != std::string::npos;
       at = text.find(word, at + 1)) {
    if (is_letter(at - 1) || is_letter(at + word.size())) continue;
    text.replace(at, word.size(), stand_in);
    at += stand_in.size() - 1;
  }
}

}  // namespace

std::string without_private_paths(std::string bytes) {
  std::array<std::string, 4> folders{std::filesystem::current_path(), variable("TMPDIR"),
                                     variable("HOME"), current_account().home};
  // One may lie inside another.
  std::ranges::sort(folders, std::greater(), &std::string::size);
  for (const std::string& folder : folders) {
    if (folder.size() > 4)
      boost::replace_all(bytes, folder, '/' + std::string(folder.size() - 1, 'x'));
  }
  return bytes;
}

std::string without_private_names(const std::string& text) {
  std::string cleaned = without_private_paths(text);
  replace_word(cleaned, host_name(), "HOST");

  for (const std::string& user : {variable("USER"), variable("LOGNAME"), current_account().name})
    replace_word(cleaned, user, "USER");
  return cleaned;
}

std::string driver_variables() {
  std::vector<std::string> lines;
  for (const std::string& entry : environment()) {
    if (std::ranges::any_of(kDriverVariables,
                            [&](const char* prefix) { return entry.starts_with(prefix); }))
      lines.push_back("variable     " + entry + '\n');
  }
  std::ranges::sort(lines);
  return join(lines, "");
}

}  // namespace clgauge
