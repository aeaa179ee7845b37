// Messages as lines of text. Only the same build of clgauge reads them.
#pragma once

#include "harness/model/messages.hpp"

namespace clgauge {

std::string encoded(const Request& request);
std::string encoded(const Message& message);

// Nothing if the line is damaged.
std::optional<Request> decoded_request(const std::string& line);
std::optional<Message> decoded_message(const std::string& line);

// The same for equal traces.
std::string trace_name(const Trace& trace);

}  // namespace clgauge
