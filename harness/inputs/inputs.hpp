// The inputs of one function and type. Each depends only on the settings and its index.
#pragma once

#include <optional>
#include <vector>

#include "harness/inputs/enumeration.hpp"
#include "harness/inputs/sampler.hpp"
#include "harness/model/input_settings.hpp"
#include "reference/screen/screen.hpp"

namespace clgauge {

// A run of a format's values, ends included. It is empty if `first` is beyond `last`.
struct Ordinals {
  std::int64_t first;
  std::int64_t last;

  // One less than their number, which may be 2^64.
  [[nodiscard]] std::uint64_t span() const {
    return static_cast<std::uint64_t>(last) - static_cast<std::uint64_t>(first);
  }
  [[nodiscard]] bool contains(std::int64_t ordinal) const {
    return first <= ordinal && ordinal <= last;
  }
};

// What the settings and the function allow an argument of `format`; its ends are values of it.
std::optional<Interval> range_of(const Function& function, const Format& format,
                                 const InputSettings& settings);
Ordinals ordinals_within(const Format& format, const std::optional<Interval>& range);

using WritableColumns = std::array<std::byte*, kMaxArity>;

inline OperandColumns readable(const WritableColumns& columns) {
  return {columns[0], columns[1], columns[2]};
}

// Special values, then hard places, then samples; or every value once, if a function of one
// argument has no more values than the samples asked for.
class Inputs {
 public:
  Inputs(const Function& function, const Format& type, const InputSettings& settings);

  [[nodiscard]] const Function& function() const { return function_; }
  [[nodiscard]] const Format& type() const { return type_; }
  // Zero if the range holds no value of the type.
  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] Operands at(std::uint64_t index) const;
  void fill(std::uint64_t first_index, std::size_t count, const WritableColumns& columns) const;
  [[nodiscard]] Operands load(const OperandColumns& columns, std::size_t position) const;
  void store(const WritableColumns& columns, std::size_t position, const Operands& operands) const;

  template <class Columns>
  [[nodiscard]] Columns advanced(Columns columns, std::size_t count) const {
    for (std::size_t i = 0; i < function_.arity(); ++i)
      columns[i] += count * function_.operand_format(i, type_).bytes;
    return columns;
  }

  [[nodiscard]] const std::optional<Enumeration>& enumeration() const { return enumeration_; }
  [[nodiscard]] Ordinals ordinals(std::size_t position) const;
  [[nodiscard]] bool in_range(const Operands& operands, std::size_t position) const;
  // There is one for any index.
  [[nodiscard]] Operands sample(std::uint64_t index) const;
  // The indices of the tiles that vary one lane group each: the first, and one past the last.
  [[nodiscard]] std::array<std::uint64_t, 2> varied_indices() const;
  // Of such a tile, by its first index.
  void fill_drawn(std::uint64_t first_index, const WritableColumns& columns) const;
  [[nodiscard]] Bits varied_bits(std::size_t position) const;
  [[nodiscard]] bool has_range() const { return range_.has_value(); }
  // Puts whole lane groups after the samples.
  void append(const std::vector<Operands>& groups);

  // A sample of the function's everyday arguments, whatever the range.
  [[nodiscard]] std::vector<Operands> everyday() const;
  // Harmless arguments, to take the place of some that finite math must not be given.
  [[nodiscard]] Operands stand_in_for(const Operands& operands) const;

 private:
  Inputs(const Function& function, const Format& type, const InputSettings& settings,
         const HardPlaces& hard);

  [[nodiscard]] Operands variation(Operands drawn, std::uint64_t index) const;
  void fill_varied_tile(std::uint64_t first_index, const WritableColumns& columns) const;
  void list_fixed(const HardPlaces& hard);

  const Function& function_;
  const Format& type_;
  std::optional<Interval> range_;  // its ends are values of the type
  Sampler sampler_;
  std::optional<Enumeration> enumeration_;
  std::vector<Operands> fixed_;
  std::vector<Operands> appended_;
  Operands stand_in_{};
  std::uint64_t size_ = 0;
};

}  // namespace clgauge
