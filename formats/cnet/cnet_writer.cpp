#include <algorithm>

#include <fmt/format.h>

#include "formats/cnet/clauses.hpp"
#include "formats/cnet/cnet_file.hpp"
#include "formats/cnet/scanner.hpp"
#include "formats/cpn/code_text.hpp"
#include "formats/cpn/declarations.hpp"
#include "formats/io/text.hpp"

namespace trawl::cnet {
namespace {

using coloured::Net;
using Code = Scanner::Code;

std::string ml_literal(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    const bool is_control = static_cast<unsigned char>(c) < ' ';
    if (c == '"' || c == '\\' || c == '\n') literal += '\\';
    literal += c == '\n' ? "n" : is_control ? fmt::format("\\{:03}", int{c}) : std::string(1, c);
  }
  return literal + '"';
}

std::string written_name(std::string_view name) {
  return is_plain_name(name) ? std::string(name) : ml_literal(name);
}

// Whether the scanner takes just this code out of a file.
bool reads_back(const std::string& code, Code kind) try {
  const std::string file = fmt::format("{} {}\npage P", kind == Code::declaration ? "" : "_", code);
  Scanner in(file, "");
  in.take("_");
  return in.code(kind).text == code && in.take("page") && in.take("P") && in.at_end() &&
         code.find('\r') == code.npos;
} catch (const InputError&) {
  return false;
}

std::string verbatim(std::string_view code) {
  return fmt::format("{} {}", kVerbatim, ml_literal(cpn::indented(code, 2)));
}

std::string written_code(std::string_view text, Code kind = Code::inscription) {
  std::string code = cpn::indented(text, 4);
  while (code.ends_with(';')) code = trimmed(std::string_view(code).substr(0, code.size() - 1));
  return code.empty() || reads_back(code, kind) ? code : verbatim(code);
}

class TextWriter {
 public:
  explicit TextWriter(const cpn::Document& document) : document_(document) {}

  std::string write() && {
    if (document_.real_time) text_ += "stamps real\n";
    for (const coloured::Text& declaration : document_.declarations)
      write_declarations(declaration.text);
    for (const cpn::Page& page : document_.pages) write_page(page);
    for (const cpn::Monitor& monitor : document_.monitors) write_monitor(monitor);
    return std::move(text_);
  }

 private:
  void begin_block() { text_ += text_.empty() ? "" : "\n"; }
  void line(std::string_view start, std::string_view rest = {}) {
    text_.append(start).append(rest.empty() ? "" : " ").append(rest) += '\n';
  }

  // One entry of a .cpn file can hold several, with comments between them.
  void write_declarations(const std::string& entry) {
    const std::size_t before = text_.size();
    try {
      const std::string whole(trimmed(entry));
      for (Scanner in(whole, "");;) {
        for (const std::string& comment : in.pass_separators()) line(cpn::indented(comment, 3));
        if (in.at_end()) return;
        write_declaration(in.code(Code::plain_ml).text);
      }
    } catch (const InputError&) {
      text_.resize(before);
      line("ml", verbatim(entry));
    }
  }

  void write_declaration(const std::string& text) {
    const std::string code = cpn::indented(cpn::as_editor_keeps(text), 2);
    if (!reads_back(code, Code::declaration)) return line("ml", verbatim(code));
    starts_declaration(ml::split_lexemes(code)[0]) ? line(code) : line("ml", code);
  }

  void write_page(const cpn::Page& page) {
    begin_block();
    line("page", written_name(page.name));
    if (!page.places.empty()) begin_block();
    for (const cpn::Page::Place& place : page.places) write_place(place);
    if (!page.substitutions.empty()) begin_block();
    for (const cpn::Page::Substitution& instance : page.substitutions)
      write_instance(page, instance);
    for (const Net::Transition& transition : page.transitions) write_transition(page, transition);
  }

  void write_place(const cpn::Page::Place& drawn) {
    const Net::Place& place = drawn.place;
    text_ += "place " + written_name(place.name);
    if (const std::string& colours = place.colours.text; !colours.empty()) {
      const bool is_name = is_plain_name(colours) && !is_basic_set(colours);
      text_ += " : " + (is_name ? colours : verbatim(colours));
    }
    if (const std::string initial = written_code(place.initial.text); !initial.empty())
      text_ += " = " + initial;
    if (drawn.is_entry || drawn.is_exit)
      text_ += fmt::format("; port {}", !drawn.is_exit ? "in" : drawn.is_entry ? "both" : "out");
    if (drawn.fusion) text_ += "; fusion " + written_name(document_.fusion_sets[*drawn.fusion]);
    text_ += '\n';
  }

  void write_instance(const cpn::Page& page, const cpn::Page::Substitution& instance) {
    const cpn::Page& subpage = document_.pages[instance.subpage];
    std::vector<std::string> pairs;
    for (const auto [port, socket] : instance.assignments) {
      const std::string& own = subpage.places[port].place.name;
      const std::string& other = page.places[socket].place.name;
      pairs.push_back(written_name(own) + (own == other ? "" : " = " + written_name(other)));
    }
    constexpr std::size_t kWidest = 70;
    const bool is_long = fmt::formatted_size("{}", fmt::join(pairs, ", ")) > kWidest;
    line(fmt::format("instance {} : {} ({}{})", written_name(instance.name),
                     written_name(subpage.name), is_long ? "\n    " : "",
                     fmt::join(pairs, is_long ? ",\n    " : ", ")));
  }

  void write_clause(std::string_view word, const coloured::Text& text) {
    if (const std::string code = written_code(text.text); !code.empty())
      line(fmt::format("  {}", word), code);
  }

  void write_transition(const cpn::Page& page, const Net::Transition& transition) {
    begin_block();
    line("transition", written_name(transition.name));
    write_clause("when", transition.guard);
    for (const auto& [kind, place, inscription] : transition.arcs) {
      line(fmt::format("  {} {}", kArcWords[static_cast<int>(kind)],
                       written_name(page.places[place].place.name)),
           kind < Net::Arc::Kind::inhibitor ? written_code(inscription.text) : "");
    }
    write_clause("after", transition.delay);
    write_clause("priority", transition.priority);
    write_clause("code", transition.code);
  }

  void write_monitor(const cpn::Monitor& monitor) {
    begin_block();
    line(fmt::format("monitor {} : {}", written_name(monitor.name),
                     kMonitorWords[static_cast<int>(monitor.kind)]));
    for (const auto& [is_place, number, index, instance] : monitor.nodes) {
      const cpn::Page& page = document_.pages[number];
      line(fmt::format(
          "  watch {} {} {} {}", is_place ? "place" : "transition", written_name(page.name),
          written_name(is_place ? page.places[index].place.name : page.transitions[index].name),
          instance));
    }
    if (monitor.is_disabled) line("  option Disabled true");
    for (const auto& [name, value] : monitor.options)
      line("  option " + written_name(name), written_name(value));
    for (const auto& [role, code] : monitor.functions)
      line("  function " + written_name(role), written_code(code.text, Code::function));
  }

  const cpn::Document& document_;
  std::string text_;
};

}  // namespace

std::string cnet_text(const cpn::Document& document) { return TextWriter(document).write(); }

}  // namespace trawl::cnet
