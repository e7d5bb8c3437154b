#include "formats/mutation/matrix_file.hpp"

#include "formats/io/escape.hpp"
#include "formats/mutation/report.hpp"

namespace trawl::mutation {

MatrixFile::MatrixFile(const std::filesystem::path& path, const Subject& subject,
                       const Suite& suite)
    : file_(path), subject_(subject), line_("mutant,change,place,verdict") {
  for (std::size_t test = 0; test < suite.size(); ++test) {
    add_cell(suite.name(test));
    passes_ += ",0";
  }
  file_.write(line_ += '\n');
}

void MatrixFile::write(const Row& row) {
  const Account account = account_of(subject_, row.changes);
  line_ = account.name;
  add_cell(account.change);
  add_cell(account.place);
  line_.append(",").append(fate_name(row.fate));
  const std::size_t first = line_.size() + 1;
  line_ += passes_;
  for (const std::uint32_t test : row.killers) line_[first + 2 * test] = '1';
  file_.write(line_ += '\n');
}

void MatrixFile::add_cell(std::string_view text) { line_.append(",").append(csv_cell(text)); }

}  // namespace trawl::mutation
