#include "harness/cases/sweep/screen_program.hpp"

#include "harness/base/embedded.hpp"
#include "harness/base/macros.hpp"
#include "harness/cases/sweep/chunk_judge.hpp"
#include "harness/cases/sweep/poison.hpp"

namespace clgauge {
namespace {

// Below this, building the screen costs more than it saves.
constexpr std::uint64_t kFewestScreened = std::uint64_t{1} << 25U;

// On a CPU, the host's vectors work out powers faster than the device's loop would.
bool can_screen(const Session& session, const Inputs& inputs) {
  const Capabilities& device = session.info.capabilities;
  const bool has_method = inputs.enumeration() || (inputs.function().shape == Shape::Power &&
                                                   !inputs.has_range() && !session.on_cpu());
  return has_method && &inputs.type() == &kFloat && inputs.size() >= kFewestScreened &&
         device.double_precision.supported && device.api_version >= 12;
}

}  // namespace

std::array<std::uint64_t, 2> screened_indices(const Inputs& inputs) {
  if (!inputs.enumeration()) return inputs.varied_indices();
  return {std::max(inputs.enumeration()->first_in_order(), kFullySampledInputs), inputs.size()};
}

std::uint32_t piece_span(const Enumeration& enumeration) {
  const std::uint64_t last = kPieceSize - 1;
  return static_cast<std::uint32_t>(last + (enumeration.gap() - 1 + last) / enumeration.gap());
}

std::optional<Program> build_device_screen(Session& session, Tasks tasks, const Inputs& inputs) {
  if (!can_screen(session, inputs)) return {};
  Macros macros;
  const auto define = [&](const std::string& name, auto value) {
    macros.define(name, std::to_string(static_cast<std::uint32_t>(value)) + "u");
  };
  define("PIECE_SIZE", kPieceSize);
  define("ITEMS", items_per_piece(session));
  define("POISON", poison_bits(kFloat.bytes, 0));
  std::string source(embedded_file("kernels/cl/screen.cl"));
  if (const std::optional<Enumeration>& enumeration = inputs.enumeration()) {
    define("LOWEST", enumeration->first_ordinal());
    define("GAP", enumeration->gap());
    define("GAP_BITS", std::bit_width(enumeration->gap()));
    define("SPAN", piece_span(*enumeration));
    define("HAS_POLES", inputs.function().has_poles);
    define("HAS_WAVES", inputs.function().periodic_in_pi);
    source += embedded_file("kernels/cl/screen_consecutive.cl");
  } else {
    define("TILE_SIZE", kTileSize);
    define("LANE_GROUP", kLaneGroup);
    define("VARIED_BITS", inputs.varied_bits(0));
    source += embedded_file("kernels/cl/screen_powers.cl");
  }
  return session.own_program(macros.around(source), tasks);
}

}  // namespace clgauge
