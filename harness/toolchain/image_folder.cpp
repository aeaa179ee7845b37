#include "harness/toolchain/image_folder.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "harness/base/embedded.hpp"
#include "harness/base/errors.hpp"
#include "harness/base/text.hpp"
#include "harness/record/json.hpp"
#include "harness/record/json_parser.hpp"
#include "harness/system/files.hpp"

namespace clgauge {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StoredImage, recipe, options, parts, file, contents)

namespace {

constexpr const char* kListFile = "images.json";
constexpr int kImagesFormat = 1;

std::string last_lines(const std::string& log) {
  constexpr std::size_t kLength = 2000;
  return trimmed(log.substr(log.size() - std::min(log.size(), kLength)));
}

}  // namespace

ImageFolder::ImageFolder(std::filesystem::path path) : path_(std::move(path)) {
  const std::filesystem::path file = path_ / kListFile;
  if (!std::filesystem::exists(file)) return;
  const std::string text = clean_text(read_user_file(file, kLargestImage), file);
  try {
    const nlohmann::json list = parse_json(text);
    if (list.at("format") != kImagesFormat) throw UsageError("it needs a newer clgauge");
    compiler_ = list.at("compiler");
    board_ = list.at("board");
    target_ = {list.at("language"), list.at("platforms")};
    images_ = list.at("images");
    others_ = list.at("others");
  } catch (const std::exception& error) {
    throw UsageError(
        formatted("{} is not a readable list of images: {:.200}", file.string(), error.what()));
  }
}

void ImageFolder::save() const {
  const nlohmann::json list{{"format", kImagesFormat},
                            {"compiler", compiler_},
                            {"board", board_},
                            {"language", target_.language},
                            {"platforms", target_.platforms},
                            {"images", images_},
                            {"others", others_}};
  write_file(path_ / kListFile,
             list.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
}

bool ImageFolder::is_intact(const StoredImage& image) const {
  return image.file.empty() ||
         (std::filesystem::is_regular_file(path_of(image)) &&
          fingerprint(read_user_file(path_of(image), kLargestImage)) == image.contents);
}

void ImageFolder::compile(const Toolchain& toolchain, const PackedImage& wanted,
                          const std::string& recipe) {
  const Compilation compiled = toolchain.compile(wanted.source, wanted.options);
  const std::filesystem::path log = path_ / (recipe + ".log");
  write_file(log, compiled.log);
  StoredImage stored{recipe, wanted.options, wanted.parts, recipe + toolchain.extension(),
                     fingerprint(compiled.image)};
  if (compiled.image.empty()) {
    // To learn whether the options are to blame takes another compilation, which a board cannot
    // spare.
    const bool is_refused =
        !toolchain.commands_for(wanted.options) ||
        (board_.empty() && !BuildOptions::parse(wanted.options).unknown.empty() &&
         toolchain.compile(std::string(embedded_file("kernels/cl/ilogb_macros.cl")), wanted.options)
             .image.empty());
    if (!is_refused)
      throw std::runtime_error(formatted("an image did not compile; {} ends:\n{}", log.string(),
                                         last_lines(compiled.log)));
    stored.file.clear();
    stored.contents = "the compiler refused the options " + wanted.options;
  } else {
    write_file(path_of(stored), compiled.image);
  }
  images_.push_back(stored);
}

void ImageFolder::build(const ToolchainChoice& choice, const std::vector<PackedImage>& wanted,
                        bool only_counts, std::ostream& out) {
  const Toolchain toolchain = Toolchain::load(choice);
  const std::string version = toolchain.version();
  if (version != compiler_ || choice.board != board_)
    std::ranges::move(std::exchange(images_, {}), std::back_inserter(others_));
  compiler_ = version;
  board_ = choice.board;
  target_ = toolchain.target();

  std::vector<std::pair<const PackedImage*, std::string>> missing;
  for (const PackedImage& image : wanted) {
    const std::string recipe = fingerprint(json_text(Json::array(
        {image.source, image.options,
         toolchain.commands_for(image.options).value_or(std::vector<std::vector<std::string>>{}),
         version, board_})));
    std::optional<StoredImage> ready;
    for (std::vector<StoredImage>* list : {&images_, &others_}) {
      if (const auto found = std::ranges::find(*list, recipe, &StoredImage::recipe);
          found != list->end())
        ready = *found;
      std::erase_if(*list, [&](const StoredImage& old) { return old.recipe == recipe; });
    }
    if (ready && is_intact(*ready)) {
      images_.push_back(*ready);
    } else {
      missing.emplace_back(&image, recipe);
    }
  }
  out << formatted("The selection needs {}: {} to compile, {} already built.",
                   counted(wanted.size(), "image"), missing.size(), wanted.size() - missing.size())
      << '\n'
      << std::flush;
  if (only_counts) return;
  std::filesystem::create_directories(path_);
  save();
  std::string failures;
  std::size_t number = 0;
  for (const auto& [image, recipe] : missing) {
    out << printable(formatted("Compiling image {} of {}: {}, {}", ++number, missing.size(),
                               counted(image->parts.size(), "kernel"),
                               image->options.empty() ? "no options" : image->options))
        << '\n'
        << std::flush;
    try {
      compile(toolchain, *image, recipe);
      save();
    } catch (const std::runtime_error& error) {
      failures += std::string(error.what()) + '\n';
    }
  }
  if (!failures.empty()) throw std::runtime_error(failures);
}

const StoredImage& ImageFolder::image_for(const Task& task, const std::string& source) {
  const auto image = std::ranges::find_if(
      std::views::reverse(images_), [&, part = fingerprint(source)](const StoredImage& stored) {
        return stored.options == task.options && std::ranges::contains(stored.parts, part);
      });
  if (image == images_.rend()) {
    throw UsageError(
        formatted("{} has no image for {}, or only a stale one from another source or options; "
                  "run `clgauge build` with this selection",
                  path_.string(), task.what.id()));
  }
  const auto [entry, is_new] = intact_.try_emplace(image->recipe);
  if (is_new) entry->second = is_intact(*image);
  if (!entry->second)
    throw UsageError(
        formatted("the image {} is missing, truncated or changed; copy or build it again",
                  (path_ / image->file).string()));
  return *image;
}

}  // namespace clgauge
