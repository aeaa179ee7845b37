#include "harness/translate/source_file.hpp"

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <format>
#include <map>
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
  return std::format("#line {} \"{}\"\n", line, name);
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
    const std::string text = clean_text(read_user_file(file, kLargestSource), file);
    // A header that includes itself does so behind a guard.
    if (!open_.insert(fs::canonical(file)).second) return;

    static const std::regex once(R"(#\s{0,99}pragma\s{1,99}once\b)");
    // As a guard, since its first inclusion may be in dead code.
    const bool is_once_only = std::regex_search(text, once);
    const std::string guard =
        std::format("CLGAUGE_ONCE_{}",
                    numbers_.try_emplace(fs::canonical(file), numbers_.size()).first->second);
    if (is_once_only) text_ += std::format("#ifndef {0}\n#define {0}\n", guard);
    add_lines(is_once_only ? std::regex_replace(text, once, "") : text, file);
    if (is_once_only) text_ += "#endif\n";
    open_.erase(fs::canonical(file));
  }

  [[nodiscard]] const std::set<std::string>& vendor_macros() const { return vendor_macros_; }

  [[nodiscard]] std::string source() const { return definition_lines(preprocessing_) + text_; }

 private:
  void add_lines(const std::string& text, const fs::path& file) {
    static const std::regex leaves_branch(R"(^\s*#\s*(else|elif|endif))");
    text_ += line_marker(1, file);
    std::istringstream lines(text);
    std::string directive;  // the one that this line starts or continues
    bool in_comment = false;
    bool has_included = false;
    std::size_t number = 0;
    for (std::string line; std::getline(lines, line);) {
      ++number;
      if (!directive.ends_with('\\')) directive.clear();
      if (!directive.empty() || (!in_comment && boost::trim_left_copy(line).starts_with('#')))
        directive += line;
      in_comment = ends_in_comment(line, in_comment);
      const bool is_whole =
          !directive.empty() && !directive.ends_with('\\') && directive.size() < kLongestDirective;
      if (is_whole) note_vendor_macros(directive);
      const bool included = is_whole && !in_comment && inline_include(directive, file);
      has_included |= included;
      if (!included) text_ += line + '\n';
      // The marker after an include is skipped with it, if that is in dead code.
      if (included ||
          (has_included && is_whole && !in_comment && std::regex_search(directive, leaves_branch)))
        text_ += line_marker(number + 1, file);
      if (text_.size() > kLargestSource)
        throw UsageError(file.string() + " and its includes are larger than the limit of 4 MiB");
    }
  }

  // True if it was an include, and is now inlined. One that is not found may be in dead code.
  bool inline_include(const std::string& line, const fs::path& file) {
    static const std::regex include(R"(^\s*#\s*include\s*["<]([^">]+)[">])");

    std::smatch match;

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
    static const std::regex condition(R"(^\s*#\s*(el)?if)");
    static const std::regex reserved(R"(\b(cl_|cles_|__|FP_FAST_FMA|POCL_)\w*)");
    static const std::regex feature(
        R"(\b(cl_(khr|ext|amd|arm|intel|nv)_|__opencl_c_|FP_FAST_FMA)\w*)");
    if (line.contains("pragma")) return;
    const std::regex& vendor = std::regex_search(line, condition) ? reserved : feature;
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
  std::map<fs::path, std::size_t> numbers_;
  std::set<std::string> vendor_macros_;
};

}  // namespace

std::string definition_lines(const Preprocessing& preprocessing) {
  std::string start;
  for (const std::string& definition : preprocessing.definitions) {
    const std::size_t equals = definition.find('=');
    if (equals == 0 || definition.empty() || definition.ends_with('\\') ||
        definition.contains('\n'))
      throw UsageError(std::format("-D '{}' is not NAME or NAME=VALUE, on one line", definition));
    start += std::format("#undef {}\n#define {} {}\n",
                         definition.substr(0, definition.find_first_of("=(")),
                         definition.substr(0, equals),
                         equals == std::string::npos ? "1" : definition.substr(equals + 1));
  }
  return start;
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
  const std::string source = inliner.source();
  // Drivers differ on these even under the same options.
  for (const char* name : {"__OPENCL_VERSION__", "__OPENCL_C_VERSION__"}) {
    if (source.contains(name)) start += std::format("#undef {0}\n#define {0} 120\n", name);
  }
  return start + source;
}

}  // namespace clgauge
