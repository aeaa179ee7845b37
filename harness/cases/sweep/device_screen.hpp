// The kernels and buffers with which a device makes a stretch of inputs, runs the cases
// on it and sorts their results, all without a transfer.
#pragma once

#include "harness/cases/sweep/piece_judge.hpp"
#include "harness/cases/sweep/sweep_launcher.hpp"

namespace clgauge {

// A value to put in the place of one result while the screen looks.
struct Plant {
  std::size_t member;
  std::size_t position;
  std::uint32_t value;
};

// Some neighbouring pieces, read back. They last until the next are.
struct Fetched {
  OperandColumns inputs{};
  std::vector<const ResultColumns*> outputs{};  // by member; the same one for the same results
  std::deque<ResultColumns> distinct{};
};

class DeviceScreen {
 public:
  static constexpr std::size_t kMostPieces = 2048;
  static constexpr std::size_t kMostFetched = 8;

  // How to run one member. For each result, `first_sieve` is followed by a sieve per piece.
  struct Order {
    bool runs = true;
    std::size_t first_sieve = 0;
    std::array<QuietErrors, kMaxResults> quiet{};
    FamiliarFailures familiar{};
  };

  DeviceScreen(Session& session, std::span<const SweepMember> members, const Inputs& inputs,
               const Program& program, std::size_t most_pieces);

  // Where the sieves of this binade's waves find their turns. `make` is called if they are new.
  std::uint32_t first_turn(unsigned exponent_field, const std::function<Turns()>& make);
  // Where a run of samples finds the lane groups that it varies.
  [[nodiscard]] WritableColumns drawn(std::size_t pieces) const;
  // The reports are by member, then result, then piece.
  std::vector<PieceReport> run(std::uint64_t first_index, std::size_t pieces,
                               std::span<const PieceSieve> sieves, std::span<const Order> orders,
                               const std::optional<Plant>& plant);
  Fetched fetch(std::size_t first_piece, std::size_t pieces, std::span<const Order> orders);

 private:
  // More than a stretch has binades.
  static constexpr std::size_t kTurnSlots = (kMostPieces * kPieceSize >> kFloatFractionBits) + 3;

  template <class... Arguments>
  void enqueue(const Kernel& kernel, const Arguments&... arguments);
  void launch(std::size_t member, std::span<const Memory> results, std::size_t poison);
  [[nodiscard]] std::span<const Memory> results_of(std::size_t member) const;
  // Does not wait. `buffer` indexes `buffers_`.
  [[nodiscard]] const std::byte* start_reading(std::size_t buffer, std::size_t first_piece,
                                               std::size_t pieces) const;

  const Inputs& inputs_;
  std::size_t arity_;
  std::size_t turns_per_slot_;
  std::size_t pieces_ = 0;  // of the last run
  std::size_t results_per_member_;
  std::size_t items_;
  std::shared_ptr<Queue> queue_;
  Kernel make_inputs_;
  Kernel fill_;
  Kernel sift_;
  std::vector<SweepKernel> kernels_;
  std::vector<Memory> buffers_;  // the inputs, the results of each member, and a spare set
  Memory sieves_;
  Memory turns_;
  Memory reports_;
  std::array<std::optional<unsigned>, kTurnSlots> turns_held_{};
  std::array<std::uint32_t, 2> planted_{};  // the true result, and what takes its place
  MirroredBuffer drawn_;
  MirroredBuffer fetched_;  // room for kMostFetched pieces of each buffer
};

}  // namespace clgauge
