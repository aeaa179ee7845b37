// Lines of text between a parent and its child, apart from whatever the driver prints.
#pragma once

#include <chrono>
#include <optional>
#include <string>

namespace clgauge {

using Clock = std::chrono::steady_clock;

// Where a child finds its end of the channel.
inline constexpr int kChildChannel = 3;

class Channel {
 public:
  explicit Channel(int socket) : socket_(socket) {}
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel();

  // A peer that has gone shows at the next receive.
  void send(std::string line) const;
  // Nothing if the peer has gone or the deadline has passed.
  std::optional<std::string> receive(Clock::time_point deadline = Clock::time_point::max());
  [[nodiscard]] bool closed() const { return closed_; }

 private:
  int socket_;
  std::string buffer_;
  std::size_t searched_ = 0;  // so much of `buffer_` holds no line end
  bool closed_ = false;
};

}  // namespace clgauge
