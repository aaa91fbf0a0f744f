// JSON input: the operator `json.read` for files, and built-ins for documents in fields.
//
// Each path gives a list of tokens, and the lists are zipped into rows.
#include "runtime/base/builtin.h"
#include "runtime/encoding/encoding.h"
#include "runtime/files/document_reader.h"
#include "runtime/io/input_file.h"
#include "runtime/json/path_trie.h"

#include <algorithm>

namespace ktrc::json {
namespace {

/// Replaces variables, but leaves `$[`, which elsewhere starts bytes in hexadecimal.
std::string expandPath(const Variables &variables, Str path) {
  size_t bracket = path.find("$[");
  return variables.expand(path.substr(0, bracket)) +
         (bracket == Str::npos ? "" : "$[" + expandPath(variables, path.substr(bracket + 2)));
}

/// The matches in one document, on their way to becoming rows.
struct Matches {
  /// Rows of nothing but nulls are dropped, unless there is only one.
  bool next(Value *cells) {
    while (row < rowCount) {
      bool isKept = rowCount == 1;
      for (size_t i = 0; i < columns.size(); ++i) {
        cells[i] = columns[i].empty() ? Value() : cellOf(columns[i][row]);
        isKept |= !cells[i].isNull();
      }
      ++row;
      if (isKept)
        return true;
    }
    return false;
  }

  std::vector<Column> columns;
  size_t rowCount = 0;
  size_t row = 0;
};

class Query {
public:
  Query(const Attr &settings, const Variables &variables)
      : nullForMissingLeaf(settings["nullLeaves"].flag()), needsEachPath(!settings["ignoreMissing"].flag()) {
    for (const Attr &field : settings["fields"].items())
      paths.push_back(parsePath(texts.emplace_back(expandPath(variables, field.text()))));
    trie = PathTrie::plan(paths, nullForMissingLeaf);
  }

  size_t width() const { return paths.size(); }

  /// The quick way, for paths that each find one value at most. Returns false if `select` must decide.
  bool selectRow(Arena &arena, Str document, Value *cells) const {
    if (!trie || trie->hasWildcard)
      return false;
    std::fill_n(cells, width(), Value());
    Scanner scanner(arena, document, {});
    return trie->selectRow(scanner, cells) &&
           !(needsEachPath && std::any_of(cells, cells + width(), [](Value cell) { return cell.isNull(); }));
  }

  void select(Arena &arena, Str document, Str file, Matches &matches) const {
    matches.columns.resize(width());
    Scanner scanner(arena, document, file);
    if (!trie || !trie->select(scanner, matches.columns))
      selectFromTree(scanner, arena, paths, nullForMissingLeaf, matches.columns);
    auto place = [&] { return file.empty() ? "" : fmt::format("{}: ", file); };
    size_t longest = 0;
    for (size_t i = 0; i < width(); ++i) {
      const Column &column = matches.columns[i], &other = matches.columns[longest];
      if (needsEachPath && std::ranges::all_of(column, [](Str token) { return cellOf(token).isNull(); }))
        fail("{}the path '{}' finds nothing", place(), texts[i]);
      if (other.empty())
        longest = i;
      else if (!column.empty() && column.size() != other.size())
        fail("{}the path '{}' finds {} values, but '{}' finds {}", place(), texts[i], column.size(),
             texts[longest], other.size());
    }
    matches.row = 0;
    matches.rowCount = std::max<size_t>(1, width() ? matches.columns[longest].size() : 0);
  }

private:
  std::vector<std::string> texts;
  std::vector<Path> paths;
  std::optional<PathTrie> trie;
  bool nullForMissingLeaf;
  bool needsEachPath;
};

class JsonReader final : public DocumentReader {
public:
  using DocumentReader::DocumentReader;

  void open() override { query.emplace(settings, step.variables); }

private:
  void openDocument(const std::string &path) override {
    decoded.reset();
    bytes = readFile(path);
    if (bytes.empty())
      fail("'{}' is empty", path);
    bytes.reserve(bytes.size() + overread);
    Str text = bytes;
    Encoding encoding = Encoding::utf8().afterByteOrderMark(text);
    if (!encoding.isUtf8() || !isValidUtf8(text))
      text = recode(path, encoding, text);
    query->select(decoded, text, path, matches);
  }

  Str recode(const std::string &path, Encoding encoding, Str text) {
    try {
      bytes = std::string(encoding.decodeChecked(decoded, text));
    } catch (const Error &error) {
      fail("{}: {}", path, error.message);
    }
    bytes.reserve(bytes.size() + overread);
    return bytes;
  }

  bool readRow(Arena &arena, Value *cells) override {
    if (!matches.next(cells))
      return false;
    for (Value &cell : std::span(cells, query->width()))
      cell = arena.copy(cell, Type::String);
    return true;
  }

  std::optional<Query> query;
  std::string bytes;
  Arena decoded;
  Matches matches;
};

Query &makeQuery(Context &context, const StepRun &step, const Attr &settings) {
  return context.arena.make<Query>(settings, step.variables);
}

CellTable &selectRows(Context &context, const Query &query, Value field) {
  static constexpr char noDocument[overread] = "{}";
  Arena &arena = context.arena;
  Str text = field.size ? field.text() : noDocument;
  text.remove_prefix(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
  auto &table = arena.make<CellTable>(query.width());
  Value *cells = table.reserveRow(arena);
  // The scanner needs a zero after the text.
  char *copy = arena.allocate(text.size() + 1);
  *copyInBlocks(copy, text) = 0;
  if (query.selectRow(arena, {copy, text.size()}, cells)) {
    table.rows = 1;
    return table;
  }
  static thread_local Matches matches;
  query.select(arena, {copy, text.size()}, {}, matches);
  while (matches.next(table.reserveRow(arena)))
    ++table.rows;
  return table;
}

} // namespace

KTRC_OPERATOR(json_read, JsonReader);
KTRC_BUILTIN(json_query, makeQuery, Reads);
KTRC_BUILTIN(json_select, selectRows, Reads);

} // namespace ktrc::json
