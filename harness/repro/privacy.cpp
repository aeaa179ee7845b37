#include "harness/repro/privacy.hpp"

#include <pwd.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string.hpp>
#include <filesystem>
#include <vector>

#include "reference/formatting.hpp"

namespace clgauge {
namespace {

std::string variable(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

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
  const passwd* const account = getpwuid(getuid());
  std::array<std::string, 4> folders{std::filesystem::current_path(), variable("TMPDIR"),
                                     variable("HOME"), account != nullptr ? account->pw_dir : ""};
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
  utsname system{};
  uname(&system);
  replace_word(cleaned, system.nodename, "HOST");
  const passwd* const account = getpwuid(getuid());
  for (const std::string& user : {variable("USER"), variable("LOGNAME"),
                                  std::string(account != nullptr ? account->pw_name : "")})
    replace_word(cleaned, user, "USER");
  return cleaned;
}

std::string driver_variables() {
  constexpr std::array kPrefixes{"POCL_",
                                 "RUSTICL_",
                                 "MESA_",
                                 "GALLIUM_",
                                 "LP_",
                                 "CL_CONFIG_",
                                 "CL_CONTEXT_",
                                 "OCLGRIND_",
                                 "IGC_",
                                 "AMD_OCL_",
                                 "CUDA_VISIBLE_DEVICES="};
  std::vector<std::string> lines;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (std::ranges::any_of(kPrefixes,
                            [&](const char* prefix) { return boost::starts_with(*entry, prefix); }))
      lines.push_back(std::string("variable     ") + *entry + '\n');
  }
  std::ranges::sort(lines);
  return join(lines, "");
}

}  // namespace clgauge
