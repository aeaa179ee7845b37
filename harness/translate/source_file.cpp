#include "harness/translate/source_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <regex>
#include <set>
#include <sstream>

#include "harness/errors.hpp"
#include "harness/files.hpp"

namespace clgauge {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLargestSource = std::size_t{4} << 20U;
// std::regex recurses on each character.
constexpr std::size_t kLongestDirective = 2000;

std::string line_marker(std::size_t line, const fs::path& file) {
  std::string name = file.filename().string();
  std::ranges::replace_if(name, boost::is_cntrl() || boost::is_any_of("\"\\?"), '_');
  return fmt::format("#line {} \"{}\"\n", line, name);
}

// Whether a block comment is open after this line.
bool ends_in_comment(std::string_view line, bool in_comment) {
  for (std::size_t i = 0; i + 1 < line.size(); ++i) {
    const std::string_view pair = line.substr(i, 2);
    if (!in_comment && pair == "//") break;
    if (pair != (in_comment ? "*/" : "/*")) continue;
    in_comment = !in_comment;
    ++i;
  }
  return in_comment;
}

class Inliner {
 public:
  explicit Inliner(const Preprocessing& preprocessing) : preprocessing_(preprocessing) {}

  void add(const fs::path& file) {
    const std::string text = clean_text(read_user_file(file, kLargestSource));
    if (text.find('\0') != std::string::npos)
      throw UsageError(file.string() + " holds zero bytes; if it is UTF-16, save it as UTF-8");
    std::istringstream lines(text);
    // A header that includes itself does so behind a guard.
    if (!open_.insert(fs::canonical(file)).second) return;
    text_ += line_marker(1, file);
    bool in_comment = false;
    bool is_once_only = false;
    std::size_t number = 0;
    for (std::string line; std::getline(lines, line);) {
      ++number;
      const bool is_directive = !in_comment && line.size() < kLongestDirective &&
                                boost::trim_left_copy(line).starts_with('#');
      in_comment = ends_in_comment(line, in_comment);
      static const std::regex once(R"(\s*#\s*pragma\s+once\b)");
      if (is_directive && std::regex_search(line, once)) {
        is_once_only = true;
        text_ += '\n';
      } else if (is_directive && !in_comment && follow_directive(line, file)) {
        text_ += line_marker(number + 1, file);
      } else {
        text_ += line + '\n';
      }
      if (text_.size() > kLargestSource)
        throw UsageError(file.string() + " and its includes are larger than the limit of 4 MiB");
    }
    if (!is_once_only) open_.erase(fs::canonical(file));
  }

  [[nodiscard]] const std::set<std::string>& vendor_macros() const { return vendor_macros_; }

  [[nodiscard]] std::string source() const {
    std::string start;
    for (const std::string& definition : preprocessing_.definitions) {
      const std::size_t equals = definition.find('=');
      if (equals == 0 || definition.empty() || definition.ends_with('\\') ||
          definition.find('\n') != std::string::npos)
        throw UsageError(fmt::format("-D '{}' is not NAME or NAME=VALUE, on one line", definition));
      start += fmt::format("#define {} {}\n", definition.substr(0, equals),
                           equals == std::string::npos ? "1" : definition.substr(equals + 1));
    }
    return start + text_;
  }

 private:
  // True if it was an include, and is now inlined. One that is not found may be in dead code.
  bool follow_directive(const std::string& line, const fs::path& file) {
    static const std::regex include(R"(^\s*#\s*include\s*["<]([^">]+)[">])");
    static const std::regex condition(R"(^\s*#\s*(el)?if)");
    std::smatch match;
    if (std::regex_search(line, condition)) note_vendor_macros(line);
    if (!std::regex_search(line, match, include)) return false;
    std::vector<fs::path> folders{file.parent_path()};
    folders.insert(folders.end(), preprocessing_.include_folders.begin(),
                   preprocessing_.include_folders.end());
    const std::string name = boost::replace_all_copy(match.str(1), "\\", "/");
    const auto home = std::ranges::find_if(
        folders, [&](const fs::path& folder) { return fs::is_regular_file(folder / name); });
    if (home != folders.end()) add(*home / name);
    return home != folders.end();
  }

  void note_vendor_macros(const std::string& line) {
    static const std::regex vendor(R"(\b(cl_|__|FP_FAST_FMA|POCL_)\w*)");
    static const std::regex modelled(
        "cl_khr_fp(16|64)|__opencl_c_fp64|__OPENCL_(C_)?VERSION__|__FAST_RELAXED_MATH__|__ENDIAN_"
        "LITTLE__|__has_.*|__LINE__");
    for (std::sregex_iterator word(line.begin(), line.end(), vendor);
         word != std::sregex_iterator(); ++word) {
      if (!std::regex_match(word->str(), modelled)) vendor_macros_.insert(word->str());
    }
  }

  const Preprocessing& preprocessing_;
  std::string text_;
  std::set<fs::path> open_;
  std::set<std::string> vendor_macros_;
};

}  // namespace

std::string clean_text(std::string text) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  boost::replace_all(text, "\r\n", "\n");
  std::ranges::replace(text, '\r', '\n');
  return text;
}

std::string with_includes_inlined(const fs::path& file, const Preprocessing& preprocessing) {
  Inliner inliner(preprocessing);
  inliner.add(file);
  return inliner.source();
}

std::string self_contained_source(const fs::path& file, const Preprocessing& preprocessing) {
  Inliner inliner(preprocessing);
  inliner.add(file);
  std::string start;
  for (const std::string& name : inliner.vendor_macros()) start += "#undef " + name + "\n";
  return start + inliner.source();
}

}  // namespace clgauge
