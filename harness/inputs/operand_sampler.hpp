// Seeded operands for one lane of any overload, chosen from its types alone.
#pragma once

#include "harness/inputs/inputs.hpp"
#include "reference/overload.hpp"

namespace clgauge {

class OperandSampler {
 public:
  OperandSampler(const Overload& overload, const InputSettings& settings);

  // What the range leaves of each operand's values. All that follows keeps within it.
  [[nodiscard]] const Ordinals& ordinals(std::size_t position) const { return ordinals_[position]; }
  [[nodiscard]] bool range_is_empty() const;
  [[nodiscard]] bool in_range(std::size_t position, Bits bits) const;
  [[nodiscard]] const std::vector<std::vector<Bits>>& specials() const { return specials_; }

  [[nodiscard]] Operands everyday(std::uint64_t index) const;
  // Each `attempt` gives another.
  [[nodiscard]] Operands sample(std::uint64_t index, std::uint64_t attempt) const;

 private:
  enum class Source : std::uint8_t {
    AnyBits,
    Everyday,
    Scaled,
    NearTie,
    NearSpecial,
    Related,
    Mixed
  };

  // `shared` is the same for all lanes that mix.
  [[nodiscard]] Operands draw(Source source, Random& random, Random shared) const;
  [[nodiscard]] Bits draw_operand(Source source, std::size_t position, Random& random,
                                  Random& shared) const;
  [[nodiscard]] Real scaled(const Format& format, Random& random, Random& shared) const;

  const Overload& overload_;
  std::uint64_t seed_;
  std::vector<Ordinals> ordinals_;
  std::vector<std::vector<Bits>> specials_;
};

}  // namespace clgauge
