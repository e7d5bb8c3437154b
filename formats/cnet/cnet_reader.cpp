#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "engine/support/suggestion.hpp"
#include "formats/cnet/clauses.hpp"
#include "formats/cnet/cnet_file.hpp"
#include "formats/cnet/interface_statements.hpp"
#include "formats/cnet/scanner.hpp"
#include "formats/cpn/code_text.hpp"
#include "formats/cpn/cpn_file.hpp"
#include "formats/io/text.hpp"

namespace trawl::cnet {
namespace {

using coloured::Text;
using cpn::Monitor;
using cpn::Page;
using Code = Scanner::Code;
using Numbers = std::map<std::string, std::uint32_t>;

constexpr std::pair<const char*, const char*> kStandardDeclarations[]{
    {"UNIT", "colset UNIT = unit"},       {"BOOL", "colset BOOL = bool"},
    {"INT", "colset INT = int"},          {"INTINF", "colset INTINF = intinf"},
    {"TIME", "colset TIME = time"},       {"REAL", "colset REAL = real"},
    {"STRING", "colset STRING = string"}, {"P_HIGH", "val P_HIGH = 100"},
    {"P_NORMAL", "val P_NORMAL = 1000"},  {"P_LOW", "val P_LOW = 10000"}};

// Those that the text uses and does not declare.
std::vector<Text> standard_declarations(std::string_view text) {
  std::set<std::string> used, declared;
  const std::vector<ml::Lexeme> words = ml::split_lexemes(text);
  for (std::size_t at = 1; at < words.size(); ++at) {
    if (words[at].kind != ml::Lexeme::Kind::name) continue;
    (words[at - 1].is_any({"colset", "val"}) ? declared : used)
        .insert(words[at].text.substr(0, words[at].text.find('.')));
  }
  std::vector<Text> standard;
  for (const auto& [name, declaration] : kStandardDeclarations) {
    if (used.contains(name) && !declared.contains(name)) standard.push_back({declaration});
  }
  return standard;
}

std::uint32_t number_of(const Named& named, const Numbers& numbers, std::string_view owner,
                        std::string_view noun) {
  if (const auto found = numbers.find(named.name); found != numbers.end()) return found->second;
  const auto name_of = [](const auto& one) -> auto& { return one.first; };
  throw InputError(named.where, fmt::format("{} has no {} '{}'{}", owner, noun, named.name,
                                            suggestion(named.name, numbers, name_of)));
}

// Names are looked up when the whole file is read, so statements may come in any order.
class NetReader {
 public:
  NetReader(std::string_view text, const std::string& file, bool for_editor)
      : in_(text, file), for_editor_(for_editor), interface_(file) {
    document_.declarations = standard_declarations(text);
  }

  File read() && {
    for (;;) {
      for (std::string& comment : in_.pass_separators())
        document_.declarations.push_back({std::move(comment)});
      if (in_.at_end()) break;
      read_part();
      if (!in_.at_next_part()) in_.fail_expecting("the end of the line");
    }
    if (pages_.empty()) in_.fail("the file has no state, place or transition");
    for (std::size_t page = 0; page < pages_.size(); ++page) finish_page(page);
    for (const Watched& watched : watched_) finish_watch(watched);
    return {std::move(document_), std::move(interface_).finish()};
  }

 private:
  struct WrittenInstance {
    Named subpage;
    std::vector<std::pair<Named, Named>> ports;  // each with its socket
  };
  struct WrittenPage {
    Numbers places, transition_numbers;
    std::vector<WrittenTransition> transitions;
    std::vector<WrittenInstance> instances;
  };
  struct Watched {
    std::size_t monitor;
    bool is_place;
    Named page, node;
    std::int64_t instance;
  };
  enum class Owner { none, place, transition, monitor };  // of the clauses that follow

  void read_part() {
    const Location where = in_.here();
    const std::string word = in_.peek().kind == ml::Lexeme::Kind::string ? "" : in_.peek().text;
    if (std::ranges::count(kClauses, word) > 0 && in_.take(word)) return read_clause(word, where);
    owner_ = Owner::none;
    if (starts_declaration(in_.peek()) || in_.take("ml")) return read_declaration();
    if (std::ranges::count(kStatements, word) == 0) refuse_word(word);
    in_.take(word);
    if (word == "page") return begin_page(node_name("the page's name"));
    if (word == "state" || word == "place") return read_place(word == "state");
    if (word == "input") return read_transition(Role::input);
    if (word == "output") return read_transition(Role::output);
    if (word == "transition") return read_transition(Role::internal);
    if (word == "instance") return read_instance();
    if (word == "monitor") return read_monitor();
    if (word != "stamps") return interface_.read(word, where, in_);
    in_.expect("real");
    document_.real_time = true;
  }

  [[noreturn]] void refuse_word(const std::string& word) {
    std::vector<std::string_view> known{"colset", "var", "val", "fun"};
    known.insert(known.end(), std::begin(kStatements), std::end(kStatements));
    known.insert(known.end(), std::begin(kClauses), std::end(kClauses));
    const Location where = in_.here();
    if (!is_word(in_.peek()))
      in_.code(Code::inscription);  // it names a stray character or a foreign comment
    const std::string close = suggestion_among(lower_case(word), known);
    throw InputError(where, fmt::format("'{:.40}' starts no statement{}", word,
                                        close.empty() ? ", as 'state' and 'input' do; a comment is "
                                                        "written (* like this *)"
                                                      : close));
  }

  Text needed_code(std::string_view what, std::initializer_list<std::string_view> until = {}) {
    Text code = in_.code(Code::inscription, until);
    if (code.text.empty()) in_.fail_expecting(what);
    return code;
  }

  void read_declaration() {
    Text& text = document_.declarations.emplace_back(in_.code(Code::declaration));
    text.where.element = "declaration";
    const std::vector<ml::Lexeme> words = ml::split_lexemes(text.text);
    for (std::size_t at = 1; words[0].is("var") && at < words.size() && !words[at].is(":"); at += 2)
      variables_.insert(words[at].text);
  }

  // Blanks become `_`, as in CPN Tools.
  Named node_name(std::string_view what) {
    Named named{.where = in_.here()};
    named.name = on_one_line(in_.name(what), '_');
    if (named.name.empty()) throw InputError(named.where, "a name may not be empty");
    return named;
  }

  // After a colon. A colour set that is written out gets a declaration of its own.
  void read_colours(Named& named) {
    const Text text = needed_code("a colour set", {"=", ",", ")"});
    const std::vector<ml::Lexeme> words = ml::split_lexemes(text.text);
    named.colours = text;
    named.colours.where.element = fmt::format("colour set of '{}'", named.name);
    if ((words.size() <= 2 && !is_basic_set(words[0].text)) || text.where.pieces.empty()) return;
    const auto has = [&](std::string_view word) {
      return std::ranges::any_of(words, [&](const ml::Lexeme& one) { return one.is(word); });
    };
    const char* form = has("with") ? "" : has("..") ? "int with " : has("|") ? "with " : "";
    // Constructors belong to one set, so the same words must mean the same set again.
    const bool has_constructors = has("|") || words[0].is_any({"with", "union", "index"});
    const std::string owner = is_plain_name(named.name) ? named.name : "Place";
    auto [known, is_new] =
        written_sets_.try_emplace((has_constructors ? "" : owner) + ':' + on_one_line(text.text));
    if (is_new) {
      const std::size_t number = ++repeats_[owner];
      known->second = fmt::format("{}'set{}", owner, number > 1 ? std::to_string(number) : "");
      document_.declarations.push_back(
          (JoinedCode() << "colset " << known->second << " = " << form << text)
              .as(named.colours.where.element));
    }
    named.colours.text = known->second;
  }

  Named variable(std::string_view what) {
    Named named{.where = in_.here()};
    named.name = in_.identifier(what);
    if (in_.take(":")) read_colours(named);
    return named;
  }

  void begin_page(const Named& named) {
    if (!page_numbers_.emplace(named.name, pages_.size()).second)
      throw InputError(named.where, fmt::format("there is a page '{}' already", named.name));
    document_.pages.push_back({named.name, named.where});
    pages_.emplace_back();
  }

  WrittenPage& written_page() {
    if (pages_.empty()) begin_page({"Net", in_.here()});
    return pages_.back();
  }

  void read_place(bool is_state) {
    Numbers& places = written_page().places;
    Named named = is_state ? variable("a state's name") : node_name("the place's name");
    if (!is_state && in_.take(":")) read_colours(named);
    if (!places.emplace(named.name, places.size()).second)
      throw InputError(named.where, fmt::format("this page has a '{}' already", named.name));
    if (is_state && (named.colours.text.empty() || !in_.peek().is("="))) {
      throw InputError(named.where,
                       fmt::format("a state needs a colour set and its first value, as in 'state "
                                   "{} : INT = 0'",
                                   named.name));
    }
    JoinedCode initial;
    // With its type, a value is never taken for a multiset.
    if (in_.take("="))
      initial << (is_state ? "(" : "") << needed_code("a value")
              << (is_state ? ") : " + named.colours.text : "");
    if (named.colours.text.empty()) named.colours.where = named.where;
    named.colours.where.element =
        fmt::format("page '{}', '{}'", document_.pages.back().name, named.name);
    coloured::Net::Place place{.name = named.name,
                               .colours = named.colours,
                               .initial = initial.as("first value of '" + named.name + "'"),
                               .is_variable = is_state};
    if (initial.empty()) place.initial.where = named.colours.where;
    document_.pages.back().places.push_back({std::move(place)});
    owner_ = Owner::place;
  }

  template <class Read>
  void read_list(const Read& read_item) {
    if (in_.at_next_part() || !in_.take("(") || in_.take(")")) return;
    do read_item();
    while (in_.take(","));
    in_.expect(")");
  }

  // Several transitions may serve one command or event.
  void read_transition(Role role) {
    WrittenPage& page = written_page();
    const Named named = node_name("a name");
    WrittenTransition written{role, named.name, named.name, named.where};
    for (std::size_t& repeats = repeats_[document_.pages.back().name + ' ' + named.name];
         !page.transition_numbers.emplace(written.name, page.transitions.size()).second;)
      written.name = fmt::format("{}_{}", named.name, ++repeats + 1);
    written.where.element = fmt::format("'{}'", written.name);
    read_list([&] { written.head.push_back(variable("a variable's name")); });
    page.transitions.push_back(std::move(written));
    owner_ = Owner::transition;
  }

  void read_instance() {
    WrittenInstance& instance = written_page().instances.emplace_back();
    Page::Substitution& made = document_.pages.back().substitutions.emplace_back();
    made.where = in_.here();
    made.name = on_one_line(in_.name("the instance's name"), '_');
    in_.expect(":");
    instance.subpage = node_name("a page's name");
    read_list([&] {
      const Named port = node_name("a port's name");
      instance.ports.emplace_back(port, in_.take("=") ? node_name("a place's name") : port);
    });
  }

  void read_monitor() {
    Monitor monitor{.where = in_.here()};
    monitor.name = in_.name("the monitor's name");
    monitor.where.element = "monitor '" + monitor.name + "'";
    in_.expect(":");
    const auto* kind = std::ranges::find(kMonitorWords, in_.peek().text);
    if (kind == std::end(kMonitorWords) || !in_.take(*kind))
      in_.fail_expecting(fmt::format("one of {}", fmt::join(kMonitorWords, ", ")));
    monitor.kind = static_cast<Monitor::Kind>(kind - kMonitorWords);
    document_.monitors.push_back(std::move(monitor));
    owner_ = Owner::monitor;
  }

  void read_clause(const std::string& word, const Location& where) {
    const auto [owner, noun] = word == "port" || word == "fusion"
                                   ? std::pair(Owner::place, "a place or state")
                               : word == "watch" || word == "option" || word == "function"
                                   ? std::pair(Owner::monitor, "a monitor")
                                   : std::pair(Owner::transition, "an input, output or transition");
    if (owner != owner_) throw InputError(where, fmt::format("'{}' must follow {}", word, noun));
    if (owner == Owner::place) return read_place_clause(word);
    if (owner == Owner::monitor) return read_monitor_clause(word);
    Clause& clause =
        pages_.back().transitions.back().clauses.emplace_back(Clause{word, {"", where}});
    if (word == "let" || word == "set") {
      clause.subject = variable(word == "let" ? "a variable's name" : "a state's name");
      if (word == "set" && !clause.subject.colours.text.empty())
        throw InputError(clause.subject.colours.where, "the state has its colour set already");
      if (word == "set" && !in_.peek().is("=")) in_.fail_expecting("'='");
      if (in_.take("=")) clause.code = needed_code("a value");
    } else if (std::ranges::count(kArcWords, word) > 0) {
      clause.subject = node_name("a place's name");
      if (word != "unless" && word != "clear") clause.code = in_.code(Code::inscription);
      if (clause.code.text.empty()) clause.code.where = where;
    } else if (word != "optional") {
      clause.code = needed_code(word == "when" ? "a condition" : "an expression");
    }
  }

  void read_place_clause(const std::string& word) {
    Page::Place& place = document_.pages.back().places.back();
    if (word == "fusion") {
      const Named set = node_name("the fusion set's name");
      if (place.fusion) throw InputError(set.where, "a place is in only one fusion set");
      const auto [known, is_new] = fusion_sets_.emplace(set.name, fusion_sets_.size());
      if (is_new) document_.fusion_sets.push_back(set.name);
      place.fusion = known->second;
      return;
    }
    if (!in_.peek().is_any({"in", "out", "both"})) in_.fail_expecting("'in', 'out' or 'both'");
    place.is_entry = !in_.peek().is("out");
    place.is_exit = !in_.peek().is("in");
    in_.take(in_.peek().text);
  }

  void read_monitor_clause(const std::string& word) {
    Monitor& monitor = document_.monitors.back();
    if (word == "watch") {
      const bool is_place = in_.take("place");
      if (!is_place && !in_.take("transition")) in_.fail_expecting("'place' or 'transition'");
      const Named page = node_name("a page's name"), node = node_name("a name");
      const Text number = needed_code("the number of the page's instance");
      const auto instance = trawl::number_of<std::int64_t>(ml::split_lexemes(number.text)[0].text);
      if (!instance) throw InputError(number.where, "expected the number of the page's instance");
      watched_.push_back({document_.monitors.size() - 1, is_place, page, node, *instance});
      return;
    }
    const std::string name = in_.name("a name");
    if (word == "function") {
      Text code = in_.code(Code::function);
      code.where.element = monitor.where.element + ", " + name;
      monitor.functions.emplace_back(name, std::move(code));
    } else if (const std::string value = in_.name("a value"); name == "Disabled") {
      monitor.is_disabled = value == "true";
    } else {
      monitor.options.emplace_back(name, value);
    }
  }

  void finish_page(std::size_t number) {
    const WrittenPage& written = pages_[number];
    Page& page = document_.pages[number];
    for (const WrittenTransition& transition : written.transitions) {
      BuiltTransition built =
          build_transition(transition, {page, written.places, variables_, for_editor_});
      interface_.add(page.name, transition, built);
      page.transitions.push_back(std::move(built.transition));
    }
    for (std::size_t at = 0; at < written.instances.size(); ++at) {
      const auto& [subpage, ports] = written.instances[at];
      Page::Substitution& made = page.substitutions[at];
      made.subpage = number_of(subpage, page_numbers_, "the file", "page");
      std::map<std::uint32_t, std::uint32_t> sockets;
      for (const auto& [port, socket] : ports) {
        const Page::Substitution::Assignment pair{
            number_of(port, pages_[made.subpage].places, "the page " + subpage.name, "place"),
            number_of(socket, written.places, "this page", "place")};
        if (sockets.emplace(pair.port, pair.socket).first->second != pair.socket)
          throw InputError(port.where, "a port has only one socket");
        made.assignments.push_back(pair);
      }
    }
  }

  void finish_watch(const Watched& watched) {
    const std::uint32_t page = number_of(watched.page, page_numbers_, "the file", "page");
    const Numbers& nodes = watched.is_place ? pages_[page].places : pages_[page].transition_numbers;
    document_.monitors[watched.monitor].nodes.push_back(
        {watched.is_place, page,
         number_of(watched.node, nodes, "the page " + watched.page.name,
                   watched.is_place ? "place" : "transition"),
         watched.instance});
  }

  Scanner in_;
  bool for_editor_;
  cpn::Document document_;
  InterfaceStatements interface_;
  std::vector<WrittenPage> pages_;
  std::vector<Watched> watched_;
  Numbers page_numbers_, fusion_sets_;
  std::set<std::string> variables_;
  std::map<std::string, std::string> written_sets_;  // their names, by their text
  std::map<std::string, std::size_t> repeats_;  // of "PAGE TRANSITION", and of the owners of sets
  Owner owner_ = Owner::none;
};

}  // namespace

File parse_cnet(std::string_view text, const std::string& file, bool for_editor) {
  return NetReader(text, file, for_editor).read();
}

ModelPtr read_cnet(const std::filesystem::path& path, LoadOptions& options) {
  const File file = parse_cnet(read_text(path, kMaxBytes), path.string());
  if (!options.interface && options.takes_own_interface) options.interface = file.interface;
  options.inspect_code |= options.interface && options.for_tests;
  return cpn::model_of(file.document, path, options);
}

}  // namespace trawl::cnet
