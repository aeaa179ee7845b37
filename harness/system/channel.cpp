#include "harness/system/channel.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>

namespace clgauge {

Channel::~Channel() { close(socket_); }

void Channel::send(std::string line) const {
  line += '\n';
  for (std::string_view rest = line; !rest.empty();) {
    const ssize_t sent = ::send(socket_, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return;
    rest.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(sent, 0)));
  }
}

std::optional<std::string> Channel::receive(Clock::time_point deadline) {
  using std::chrono::milliseconds;
  while (!closed_) {
    if (const std::size_t end = buffer_.find('\n', searched_); end != std::string::npos) {
      std::string line = buffer_.substr(0, end);
      buffer_.erase(0, end + 1);
      searched_ = 0;
      return line;
    }
    searched_ = buffer_.size();
    const auto wait = std::clamp<milliseconds::rep>(
        std::chrono::ceil<milliseconds>(deadline - Clock::now()).count(), 0, INT32_MAX);
    pollfd readable{socket_, POLLIN, 0};
    const int ready = poll(&readable, 1, static_cast<int>(wait));
    if (ready == 0 && Clock::now() >= deadline) break;
    if (ready <= 0) continue;
    std::array<char, 4096> block{};
    const ssize_t received = recv(socket_, block.data(), block.size(), 0);
    if (received > 0) buffer_.append(block.data(), static_cast<std::size_t>(received));
    closed_ = received == 0 || (received < 0 && errno != EINTR);
  }
  return std::nullopt;
}

}  // namespace clgauge
