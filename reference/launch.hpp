// The work-items and arguments that a kernel is run with.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace clgauge {

using Size3 = std::array<std::size_t, 3>;

constexpr std::size_t volume(const Size3& extent) { return extent[0] * extent[1] * extent[2]; }

// The coordinates of the `index`th place, x varying fastest.
constexpr Size3 coordinates(std::size_t index, const Size3& extent) {
  return {index % extent[0], index / extent[0] % extent[1], index / extent[0] / extent[1]};
}

constexpr std::size_t linear_index(const Size3& place, const Size3& extent) {
  return (place[2] * extent[1] + place[1]) * extent[0] + place[0];
}

enum class Space : std::uint8_t { Private, Global, Constant, Local };

// A part of the buffer of an earlier argument.
struct View {
  std::size_t argument = 0;
  std::size_t offset = 0;
};

struct Image {
  std::size_t dimensions = 2;
  Size3 size{1, 1, 1};
  // As OpenCL numbers them.
  std::uint32_t channel_order = 0;
  std::uint32_t channel_type = 0;
};

struct Argument {
  std::size_t size = 0;
  // Empty for local memory, for a view, and for a buffer or image that the host leaves unwritten.
  std::vector<std::byte> bytes{};
  Space space = Space::Global;
  bool is_input_only = false;  // and so is not read back
  std::optional<View> view{};
  std::optional<Image> image{};
};

struct Grid {
  std::size_t dimensions = 1;
  Size3 global{1, 1, 1};
  Size3 local{1, 1, 1};  // zeros let a driver choose
  Size3 offset{};

  static Grid line(std::size_t items, std::size_t group) {
    return {1, {items, 1, 1}, {group, 1, 1}};
  }
  [[nodiscard]] Size3 groups() const {
    return {global[0] / local[0], global[1] / local[1], global[2] / local[2]};
  }
  [[nodiscard]] std::size_t group_of(std::size_t item) const {
    const Size3 place = coordinates(item, global);
    return linear_index({place[0] / local[0], place[1] / local[1], place[2] / local[2]}, groups());
  }
};

struct Launch : Grid {
  std::vector<Argument> arguments{};
};

}  // namespace clgauge
