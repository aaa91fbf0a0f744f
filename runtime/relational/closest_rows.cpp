// `rows.closest {measure: "levenshtein", least: "0", most: "2"}` compares the text that begins each row of
// its second input with that of every row of its first, which it must wait for.
//
// The output begins with the best match within the bounds and its score, and carries that row's columns. With
// a `separator`, it begins with all the matches instead.
#include "runtime/base/environment.h"
#include "runtime/relational/record_store.h"
#include "runtime/rows/setting_numbers.h"
#include "runtime/text/case.h"
#include "runtime/text/similarity.h"

namespace ktrc {
namespace {

struct Measure {
  std::string_view name;
  bool isDistance;
  double (*score)(Context &context, Str a, Str b);
};

template <auto function>
double magnitudeOf(Context &context, Str a, Str b) {
  return std::abs(static_cast<double>(function(context, a, b)));
}

constexpr Measure measures[] = {{"levenshtein", true, magnitudeOf<editDistance<false>>},
                                {"damerau_levenshtein", true, magnitudeOf<editDistance<true>>},
                                {"needleman_wunsch", true, magnitudeOf<needlemanWunsch>},
                                {"jaro", false, fuzzyJaro<false>},
                                {"jaro_winkler", false, fuzzyJaro<true>},
                                {"letter_pairs", false, letterPairSimilarity}};

class ClosestRows final : public Operator {
public:
  using Operator::Operator;

  void open() override {
    for (const Measure &each : measures)
      if (each.name == settings["measure"].text())
        measure = each;
    least = bound("least", 0);
    most = bound("most", measure.isDistance ? 5 : 1);
    if (settings["separator"].isSet())
      separator = expanded("separator");
  }

  Order order() const override { return Order::Parallel; }

  void consume(Work &work, size_t port, const Batch &rows) override {
    if (port == listPort)
      return store.add(work, codec, rows);
    if (std::lock_guard lock(mutex); !std::exchange(isSealed, true))
      store.seal();
    Arena &arena = work.context.arena;
    std::vector<Search> searches(rows.size);
    for (size_t i = 0; i < rows.size; ++i)
      if (!rows.row(i)->isNull())
        searches[i].text = comparable(arena, rows.row(i)->text());
    searchAll(searches);

    Batch &output = work.output();
    for (size_t i = 0; i < rows.size; ++i) {
      const Search &search = searches[i];
      Str found = arena.copy(search.found);
      Record best{search.score && !separator ? found.data() : nullptr};
      Value *row = output.append(rows.origins[i]);
      row[0] = search.score ? Value::ofText(best ? best.key() : found) : Value();
      row[1] = search.score ? Value::ofNumber(*search.score) : Value();
      codec.decode(best, row);
    }
    carryColumns(node, rowPort, rows, output);
  }

  void release() override { store.clear(); }

private:
  static constexpr size_t listPort = 0, rowPort = 1;

  struct Search {
    std::optional<Str> text;
    std::optional<double> score;
    /// The best record, or the list of matches.
    std::string found;
  };

  /// As in Kettle, a bound that is no number of the measure's kind counts as none.
  double bound(std::string_view name, int64_t fallback) const {
    std::string text = expanded(name);
    if (measure.isDistance)
      return static_cast<double>(parseWholeNumber(text).value_or(fallback));
    char *end = nullptr;
    double value = std::strtod(text.c_str(), &end);
    return text.empty() || *end ? static_cast<double>(fallback) : value;
  }

  Str comparable(Arena &arena, Str text) const {
    return ignoresCase ? toLowerCase(arena, text, caseRulesOf(environment.locale)) : text;
  }

  /// The list is the outer loop, so that one on disk is read once for each batch.
  void searchAll(std::vector<Search> &searches) const {
    Context scratch;
    Arena candidateBytes;
    for (RecordCursor cursor = store.cursor(); cursor.record(); cursor.advance()) {
      if (step.scope->isStopped())
        throw Error("stopped by a signal, or by the job", Severity::Fatal);
      candidateBytes.reset();
      Str candidate = comparable(candidateBytes, cursor.record().key());
      for (Search &search : searches) {
        if (!search.text)
          continue;
        scratch.arena.reset();
        if (double score = measure.score(scratch, candidate, *search.text); least <= score && score <= most)
          consider(search, cursor.record(), score);
      }
    }
  }

  void consider(Search &search, Record record, double score) const {
    if (separator) {
      (search.score ? search.found += *separator : search.found) += record.key();
      search.score = score;
    } else if (measure.isDistance
                   ? !search.score || score < *search.score
                   : score > search.score.value_or(0) || (score == 0 && record.key() == *search.text)) {
      search.found = record.bytes();
      search.score = score;
    }
  }

  const RecordCodec codec{node, listPort, RecordCodec::Key::FirstColumn};
  const bool ignoresCase = settings["ignore_case"].flag();
  Measure measure = measures[0];
  double least = 0;
  double most = 0;
  std::optional<std::string> separator;
  RecordStore store;
  std::mutex mutex;
  bool isSealed = false;
};

} // namespace

KTRC_OPERATOR(rows_closest, ClosestRows);

} // namespace ktrc
