#include "formats/machine/exact_labels.hpp"

#include <array>
#include <optional>

#include <fmt/core.h>

namespace trawl {
namespace {

constexpr std::string_view kBeforeOutput = " / ";
constexpr std::size_t kCodeSize = 4;

std::string code_of(char c) { return fmt::format("\\x{:02x}", static_cast<int>(c)); }

// Other backslashes are the label's own, as in the /\ of a formula.
std::optional<char> coded_at_start(std::string_view text) {
  if (!text.starts_with("\\x")) return std::nullopt;
  for (const char c : std::array{'\0', '\n', '\r', '"', '/', '\\', 'i', 't'}) {
    if (text.starts_with(code_of(c))) return c;
  }
  return std::nullopt;
}

}  // namespace

std::string with_codes(std::string_view text, std::string_view also) {
  std::string spelled;
  for (; !text.empty(); text.remove_prefix(1)) {
    const char c = text[0];
    if (c == '\0' || c == '\n' || c == '\r' || also.find(c) != also.npos || coded_at_start(text)) {
      spelled += code_of(c);
    } else {
      spelled += c;
    }
  }
  return spelled;
}

std::string without_codes(std::string_view text) {
  if (text.find('\\') == text.npos) return std::string(text);
  std::string plain;
  while (!text.empty()) {
    const std::optional<char> coded = coded_at_start(text);
    plain += coded.value_or(text[0]);
    text.remove_prefix(coded ? kCodeSize : 1);
  }
  return plain;
}

std::string exact_label(std::string_view input, std::string_view output, std::string_view also) {
  const bool misleads = (std::string(input) += kBeforeOutput).find(kBeforeOutput) < input.size();
  std::string label = with_codes(input, std::string(also) += misleads ? "/" : "");
  if (!output.empty()) (label += kBeforeOutput) += with_codes(output, also);
  return label;
}

std::pair<std::string, std::string> input_and_output(std::string_view exact_label) {
  const std::size_t at = exact_label.find(kBeforeOutput);
  if (at == exact_label.npos) return {without_codes(exact_label), ""};
  return {without_codes(exact_label.substr(0, at)),
          without_codes(exact_label.substr(at + kBeforeOutput.size()))};
}

}  // namespace trawl
