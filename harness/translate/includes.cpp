#include "harness/translate/includes.hpp"

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <regex>
#include <sstream>

#include "harness/base/errors.hpp"
#include "harness/system/files.hpp"
#include "harness/translate/source_lines.hpp"
#include "harness/translate/translate.hpp"
#include "reference/formatting.hpp"

namespace clgauge {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLargestSource = std::size_t{4} << 20U;
// std::regex recurses on each character.
constexpr std::size_t kLongestDirective = 5000;

// One reading of a file by the preprocessor.
struct Visit {
  fs::path file;
  std::size_t line = 0;  // of the file above, where it is included
  std::vector<Visit> included{};
  std::map<std::size_t, bool> conditions{};  // by the line where each #if or #elif ends
};

// Clang's `# 12 "file" 1`.
struct Marker {
  std::size_t line;
  std::string file;
  bool enters;
  bool returns;
};

std::optional<Marker> marker_in(const std::string& line) {
  static const std::regex pattern(R"re(# (\d{1,9}) "(.*)"( 1)?( 2)?( [34])*)re");
  std::smatch parts;
  if (!line.starts_with("# ") || line.size() > kLongestDirective ||
      !std::regex_match(line, parts, pattern))
    return std::nullopt;
  Marker marker{std::stoul(parts.str(1)), "", parts[3].matched, parts[4].matched};
  const std::string escaped = parts.str(2);
  for (std::size_t at = 0; at < escaped.size(); ++at) {
    char c = escaped[at];
    if (c == '\\' && ++at < escaped.size()) {
      c = escaped[at];
      if (c == 't' || c == 'n') {
        c = c == 't' ? '\t' : '\n';
      } else if (c >= '0' && c <= '3') {
        c = static_cast<char>(std::stoi(escaped.substr(at, 3), nullptr, 8));
        at += 2;
      }
    }
    marker.file += c;
  }
  return marker;
}

// From the output of -frewrite-includes, which counts lines as they are in each file. A source can
// forge what is read here, but gains nothing: each file is then held against the reach.
std::optional<Visit> visits_in(const std::string& rewritten, const fs::path& file) {
  constexpr std::size_t kDeepestInclude = 200;
  Visit top{file};
  std::vector<Visit*> open;
  std::size_t include_line = 0;
  std::istringstream lines(rewritten);
  for (std::string line, before; std::getline(lines, line); before = line) {
    boost::trim_right_if(line, boost::is_any_of("\r"));
    const std::optional<Marker> marker = marker_in(line);
    const std::size_t just_included = std::exchange(include_line, 0);
    if (!marker) continue;
    if (open.empty()) {
      if (marker->file == file.string()) open.push_back(&top);
    } else if (marker->enters && just_included != 0 && open.size() <= kDeepestInclude) {
      open.push_back(&open.back()->included.emplace_back(marker->file, just_included));
    } else if (marker->returns && open.size() > 1 &&
               marker->file == open[open.size() - 2]->file.string()) {
      open.pop_back();
    } else if (before.ends_with("expanded by -frewrite-includes */")) {
      include_line = marker->line;
    } else if (before.ends_with("/* evaluated by -frewrite-includes */")) {
      open.back()->conditions[marker->line - 1] = before.contains("if 1 ");
    }
  }
  return open.empty() ? std::nullopt : std::optional(top);
}

class Splicer {
 public:
  Splicer(const Reach& reach, const Visit& top, const std::string& text) : reach_(reach) {
    add(top, text);
  }

  // An include that led nowhere goes if it is live, since a guard kept its header out. One in a
  // dead branch stays as an #error, for a compiler that takes the branch after all.
  Inlined finish(const std::string& start, const std::optional<Diagnostic>& error) && {
    const auto mark = [](std::size_t i) { return formatted("CLGAUGE_INCLUDE_{}_", i); };
    const auto joined = [&](const auto& stand_in) {
      std::string source;
      for (std::size_t i = 0; i < idle_.size(); ++i) source += idle_[i].before + stand_in(i);
      return without_file_access(source + result_.source);
    };
    const std::string live =
        idle_.empty()
            ? ""
            : preprocess(start + joined([&](std::size_t i) { return mark(i) + '\n'; }), {}).output;
    bool has_dropped = false;
    result_.source = joined([&](std::size_t i) {
      const bool is_live = live.contains(mark(i));
      has_dropped |= is_live;
      return is_live ? std::string(std::ranges::count(idle_[i].directive, '\n'), '\n')
                     : idle_[i].directive;
    });
    // Or else its header is missing.
    if (has_dropped && error)
      result_.source.insert(0, line_directive(error->line, fs::path(error->file).filename()) +
                                   "#error " + error->text + '\n');
    return std::move(result_);
  }

 private:
  struct IdleInclude {
    std::string before;
    std::string directive;
  };

  // The name and the line numbers that messages give, which the file's own #line may change.
  struct Numbering {
    std::string name;
    std::size_t offset = 0;

    void follow(const SourceLine& line) {
      std::size_t number = 0;
      if (line.directive != "line" || line.tokens.empty() ||
          !(std::istringstream(line.tokens[0]) >> number))
        return;
      offset = number - (line.last_number + 1);
      if (line.tokens.size() > 1)
        name = boost::trim_copy_if(line.tokens[1], boost::is_any_of("\""));
    }
    [[nodiscard]] std::string after(const SourceLine& line) const {
      return line_directive(line.last_number + 1 + offset, name);
    }
  };

  void add(const Visit& visit, const std::string& text) {
    size_ += text.size();
    if (size_ > kLargestSource)
      throw UsageError("the kernel and its includes are larger than the limit of 4 MiB");
    Numbering numbering{visit.file.filename()};
    result_.source += line_directive(1, numbering.name);
    auto next = visit.included.begin();
    for (const SourceLine& line : source_lines(text)) {
      numbering.follow(line);
      if (next != visit.included.end() && next->line <= line.last_number) {
        add_header(*next++, line, visit.file);
        result_.source += numbering.after(line);
        continue;
      }
      add_line(line, visit);
      // The #line after an include is skipped with it, if that is in a dead branch.
      if (next != visit.included.begin() &&
          (line.directive.starts_with("el") || line.directive == "endif"))
        result_.source += numbering.after(line);
    }
  }

  void add_header(const Visit& header, const SourceLine& line, const fs::path& includer) {
    const std::string place = formatted("{}:{}", includer.filename().string(), header.line);
    std::optional<std::string> refusal = reach_.refusal(header.file);
    if (!refusal && !line.is_include())
      refusal = shown_path(header.file) + " in a way that compilers read differently";
    if (refusal) {
      if (!result_.refusal) result_.refusal = formatted("{} includes {}", place, *refusal);
      return;
    }
    result_.headers.insert(shown_path(header.file));
    add(header, read_source_file(header.file));
  }

  void add_line(const SourceLine& line, const Visit& visit) {
    std::string text(line.text);
    if (!text.ends_with('\n')) text += '\n';
    // At the end of a file, it would swallow what comes next.
    if (text.ends_with("\\\n")) text += '\n';
    const std::string blank(std::ranges::count(text, '\n'), '\n');
    const bool looks_for_file = std::ranges::any_of(
        line.tokens, [&](const std::string& token) { return file_finders_.contains(token); });
    if (looks_for_file && line.directive == "define") file_finders_.insert(line.tokens[0]);
    if (line.is_include()) {
      idle_.push_back({std::exchange(result_.source, ""), text});
    } else if (line.directive == "pragma" && line.tokens == std::vector<std::string>{"once"}) {
      result_.source += blank;
    } else if (looks_for_file && visit.conditions.contains(line.last_number)) {
      result_.source += frozen(line, visit.conditions.at(line.last_number)) + blank;
    } else {
      result_.source += text;
    }
  }

  // No file is at hand later. The names stay, so that the compilers are still asked for them.
  [[nodiscard]] std::string frozen(const SourceLine& line, bool holds) const {
    std::string text = formatted("#{} {:d}", line.directive, holds);
    bool in_operand = false;
    for (const std::string& token : line.tokens) {
      in_operand = file_finders_.contains(token) || (in_operand && token != ")");
      if (!in_operand && is_identifier(token) && token != "defined")
        text += formatted(" + 0 * defined({})", token);
    }
    return text;
  }

  const Reach& reach_;
  Inlined result_;  // its source is what follows the last idle include
  std::vector<IdleInclude> idle_;
  std::set<std::string> file_finders_{"__has_include", "__has_include_next", "__has_embed"};
  std::size_t size_ = 0;
};

}  // namespace

std::string line_directive(std::size_t line, std::string name) {
  std::ranges::replace_if(name, boost::is_cntrl() || boost::is_any_of("\"\\?"), '_');
  return formatted("#line {} \"{}\"\n", line, name);
}

std::string read_source_file(const fs::path& file) {
  return clean_text(read_user_file(file, kLargestSource), file);
}

Inlined inline_includes(const fs::path& file, const std::string& text, const std::string& start,
                        const std::vector<std::string>& include_folders) {
  const Reach reach(file, include_folders);
  if (!text.contains("__has_") && std::ranges::none_of(source_lines(text), &SourceLine::is_include))
    return Splicer(reach, {file}, text).finish(start, {});
  const fs::path whole = fs::absolute(file);
  // The second takes backslashes in the names of headers.
  std::vector<std::string> words{"-frewrite-includes", "-fms-extensions", "-I",
                                 whole.parent_path()};
  for (const std::string& folder : include_folders)
    words.insert(words.end(), {"-I", fs::current_path() / folder});
  // So `start`, whose file's name comes last, is read first.
  words.insert(words.end(), {whole, "-include"});
  const ClangRun run = preprocess(start, words);
  const std::optional<Visit> top = visits_in(run.output, whole);
  const std::vector<Diagnostic> errors = diagnostics_in(run.messages);
  if (!top || (!run.succeeded && errors.empty()))
    throw UsageError("the kernel does not compile:\n" + run.messages);
  return Splicer(reach, *top, text)
      .finish(start, run.succeeded ? std::nullopt : std::optional(errors.front()));
}

}  // namespace clgauge
