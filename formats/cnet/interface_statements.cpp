#include "formats/cnet/interface_statements.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "formats/interface.hpp"
#include "formats/io/text.hpp"

namespace trawl::cnet {
namespace {

// The words of the statement, in which a time such as 1.5s is one.
std::vector<std::string> settings_in(const std::string& code) {
  std::vector<std::string> words;
  std::size_t end = std::string::npos;
  for (const ml::Lexeme& lexeme : ml::split_lexemes(code)) {
    if (lexeme.kind == ml::Lexeme::Kind::end || lexeme.is("=")) continue;
    if (std::exchange(end, lexeme.end) != lexeme.offset) words.emplace_back();
    words.back() += lexeme.text;
  }
  return words;
}

}  // namespace

void InterfaceStatements::read(const std::string& word, const Location& where, Scanner& in) {
  is_declared_ = true;
  if (word == "observe") {
    do read_observation(in);
    while (in.take(","));
    return;
  }
  if (const auto [first, is_new] = stated_.emplace(word, where); !is_new)
    throw InputError(where, fmt::format("line {} has a '{}' already", first->second.line, word));
  const std::vector<std::string> words = settings_in(in.code(Scanner::Code::inscription).text);
  const auto require = [&](bool is_valid, std::string_view forms) {
    if (!is_valid) throw InputError(where, fmt::format("write {}", forms));
  };
  const auto is = [&](std::size_t at, std::string_view wanted) {
    return at < words.size() && words[at] == wanted;
  };
  const auto time_at = [&](std::size_t at) { return duration_of(words[at]).value_or(0); };
  if (word == "refusal") {
    require(words.size() == 1 && (is(0, "error") || is(0, "ignored")),
            "'refusal error' or 'refusal ignored'");
    interface_.refusal = is(0, "error") ? Interface::Refusal::error : Interface::Refusal::ignored;
  } else if (word == "silence") {
    require(words.size() == 1 && time_at(0) > 0, "a time above 0, as in 'silence 100ms'");
    interface_.silence = time_at(0);
  } else {
    const bool is_real = words.size() == 4 && is(0, "real") && is(2, "within") && time_at(3) > 0;
    require((is_real || (words.size() <= 2 && is(0, "virtual"))) &&
                (words.size() == 1 || time_at(1) > 0),
            "the unit of time, as in 'clock virtual 1s', or with a tolerance 'clock real 1ms "
            "within 20ms'");
    interface_.clock = {is_real, words.size() > 1 ? time_at(1) : kMillisecond,
                        is_real ? time_at(3) : 0};
  }
}

void InterfaceStatements::read_observation(Scanner& in) {
  const Location where = in.here();
  const std::string name = in.name("a state's name");
  std::vector<std::string> sources{in.take("=") ? in.name("a state or place") : name};
  while (in.take("|")) sources.push_back(in.name("a place's name"));
  if (in.take("[")) in.expect("]"), sources.back() += "[]";
  if (sources.size() > 1) {
    interface_.observed.push_back({{name}, sources, where});
  } else {
    interface_.observed.push_back({field_at(name, sources[0]), {}, where});
  }
}

void InterfaceStatements::add(const std::string& page, const WrittenTransition& written,
                              const BuiltTransition& built) {
  const Interface::Steps steps{page + '\'' + written.name, written.where, {}, true};
  is_declared_ |= written.role != Role::internal || built.reply || built.is_optional;
  if (built.reply) interface_.replies.push_back({"", steps, {{{"", *built.reply}}}});
  if (built.is_optional) interface_.optional.push_back(steps);
  if (written.role == Role::internal) return;
  if (written.message.find('{') != std::string::npos)
    throw InputError(written.where, "the name of an input or output may not have a {");
  if (written.role == Role::output) {
    if (!interface_.events) interface_.events.emplace();
    interface_.events->push_back({written.message, steps, built.fields});
    return;
  }
  std::set<std::string> head;
  for (const Interface::Field& field : built.fields) head.insert(field.name);
  if (const auto& first = heads_.emplace(written.message, head).first->second; first != head) {
    throw InputError(written.where, fmt::format("an earlier input '{}' has the parameters ({})",
                                                written.message, fmt::join(first, ", ")));
  }
  interface_.commands.push_back({written.message, steps, built.fields});
}

std::shared_ptr<const Interface> InterfaceStatements::finish() && {
  return is_declared_ ? std::make_shared<Interface>(std::move(interface_)) : nullptr;
}

}  // namespace trawl::cnet
