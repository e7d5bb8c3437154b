#include "tests/fuzz/targets.hpp"

#include <algorithm>
#include <stdexcept>

#include <xxhash.h>

#include "formats/io/text.hpp"
#include "tests/fuzz/readers.hpp"
#include "tests/fuzz/saved_work.hpp"

namespace trawl::fuzz {
namespace {

using enum Target::Form;

const Target kTargets[]{
    {"ml", phrase, {".sml"}, use_ml, {"tests/engine/models/ml/standard_ml.cases"}},
    {"formula", phrase, {".ctl"}, use_formula},
    {"ltl", phrase, {".ltl"}, use_ltl},
    {"arithmetic", phrase, {".txt"}, use_arithmetic},
    {"script", phrase, {".js"}, use_script},
    {"pnml", xml, {".pnml"}, use_model, {"data/kanban.pnml"}},
    {"symmetric", xml, {".pnml"}, use_model},
    {"cpn", xml, {".cpn", ".sml"}, use_model},
    {"cnet", text, {".cnet"}, use_text_net, {"data/account.cnet"}},
    {"pnpro", xml, {".pnpro"}, use_model, {"data/repair.pnpro"}},
    {"dot", text, {".dot"}, use_model, {"data/turnstile.dot"}},
    {"kiss2", text, {".kiss2"}, use_model},
    {"aut", text, {".aut"}, use_model},
    {"mfee", xml, {".mfee"}, use_model},
    {"pcml", xml, {".pcml"}, use_model, {"data/repair_shop.pcml"}},
    {"scxml", xml, {".scxml"}, use_model, {"data/microwave.scxml"}},
    {"graphwalker", text, {".json"}, use_model, {"data/cash_machine.json"}},
    {"yed", xml, {".graphml"}, use_model},
    {"tra", text, {".tra", ".lab", ".sta"}, use_model},
    {"drn", text, {".drn"}, use_model},
    {"trawl",
     sealed,
     {".trawl"},
     use_model,
     {"data/turnstile.dot", "data/cash_machine.json"},
     saved_graph_of},
    {"records", binary, {".part"}, use_record_file, {"data/kanban.pnml"}, record_file_of},
    {"checkpoint",
     binary,
     {".records"},
     use_checkpoint,
     {kResumedModels.begin(), kResumedModels.end()},
     checkpoint_of},
    {"jsonl", text, {".jsonl"}, use_suite},
    {"txt", text, {".txt"}, use_suite},
    {"csv", text, {".csv"}, use_suite},
    {"xml", xml, {".xml"}, use_suite},
    {"gw", text, {".gw"}, use_suite},
    {"requirements", text, {".requirements"}, use_requirements},
    {"mcc", xml, {".xml"}, use_contest_formulas},
    {"numbers", text, {".txt"}, use_named_numbers},
};

std::vector<std::filesystem::path> seed_files(const Target& target) {
  std::vector<std::filesystem::path> paths;
  for (const auto& file :
       std::filesystem::directory_iterator(test::source_file("tests/fuzz/seeds"))) {
    if (file.path().filename().string().starts_with(std::string(target.name) + '.')) {
      paths.push_back(file.path());
    }
  }
  std::ranges::sort(paths);
  for (const std::string_view example : target.examples)
    paths.push_back(test::source_file(example));
  return paths;
}

}  // namespace

std::span<const Target> targets() { return kTargets; }

const Target& target_named(std::string_view name) {
  const auto* const target = std::ranges::find(kTargets, name, &Target::name);
  if (target != std::end(kTargets)) return *target;
  throw std::invalid_argument("there is no target '" + std::string(name) + "'");
}

std::vector<std::string> seeds_of(const Target& target) {
  std::vector<std::string> seeds;
  for (const std::filesystem::path& path : seed_files(target)) {
    if (target.seed_from != nullptr) {
      seeds.push_back(target.seed_from(path));
    } else if (target.form == phrase) {
      LineReader lines(path);
      while (const auto line = lines.next())
        seeds.emplace_back(line->substr(0, line->rfind(" ==> ")));
    } else {
      seeds.push_back(read_file(path));
    }
  }
  return seeds;
}

std::vector<std::string> files_in(const Target& target, std::string_view input) {
  std::vector<std::string> files;
  while (files.size() + 1 < target.extensions.size()) {
    const std::size_t end = std::min(input.find('\f'), input.size());
    files.emplace_back(input.substr(0, end));
    input.remove_prefix(std::min(end + 1, input.size()));
  }
  files.emplace_back(input);
  if (target.form == sealed) {
    const XXH64_hash_t checksum = XXH3_64bits(input.data(), input.size());
    files.back().append(reinterpret_cast<const char*>(&checksum), sizeof checksum);
  }
  return files;
}

std::string outcome_of(const Target& target, std::string_view input, const test::Scratch& folder) {
  const std::vector<std::string> files = files_in(target, input);
  std::string path;
  for (std::size_t i = files.size(); i-- > 0;) {
    path = folder.write("input" + std::string(target.extensions[i]), files[i]);
  }
  try {
    return target.read(path);
  } catch (const InputError& error) {
    return std::string("refused: ") + error.what();
  } catch (const LimitReached& limit) {
    return std::string("refused: ") + limit.what();
  }
}

}  // namespace trawl::fuzz
