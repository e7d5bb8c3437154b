#pragma once

#include <map>
#include <memory>
#include <string>

#include "formats/cnet/clauses.hpp"
#include "formats/cnet/scanner.hpp"

namespace trawl::cnet {

// Gathers the interface that a .cnet file declares. Throws InputError.
class InterfaceStatements {
 public:
  explicit InterfaceStatements(const std::string& file) : interface_{.where = {file}} {}

  // The rest of `observe`, `clock`, `refusal` or `silence`.
  void read(const std::string& word, const Location& where, Scanner& in);
  void add(const std::string& page, const WrittenTransition& written, const BuiltTransition& built);
  // Null if the file declares none.
  std::shared_ptr<const Interface> finish() &&;

 private:
  void read_observation(Scanner& in);

  Interface interface_;
  bool is_declared_ = false;
  std::map<std::string, Location> stated_;              // by the statement's word
  std::map<std::string, std::set<std::string>> heads_;  // by command
};

}  // namespace trawl::cnet
