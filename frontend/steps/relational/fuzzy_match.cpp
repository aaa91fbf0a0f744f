// Fuzzy match: finds the most similar text in another stream, or the last that sounds the same.
#include "frontend/lowering/values.h"
#include "frontend/steps/relational/keyed_rows.h"
#include "frontend/steps/rows/row_state.h"

namespace ktrc::frontend {

using ir::Ref;

namespace {

constexpr std::string_view algorithmNames[] = {
    "levenshtein",    "dameraulevenshtein", "needlemanwunsch", "jaro",    "jarowinkler",
    "pairsimilarity", "metaphone",          "doublemataphone", "soundex", "refinedsoundex"};
/// For each, the measure of `rows.closest`, or the built-in that gives a text's sound.
constexpr std::string_view methods[] = {"levenshtein",        "damerau_levenshtein",
                                        "needleman_wunsch",   "jaro",
                                        "jaro_winkler",       "letter_pairs",
                                        "phonetic.metaphone", "phonetic.double_metaphone",
                                        "phonetic.soundex",   "phonetic.refined_soundex"};
constexpr size_t needlemanWunsch = 2, firstPhonetic = 6;

class FuzzyMatch {
public:
  explicit FuzzyMatch(Step &step) : step(step) {}

  void lower() {
    // Each algorithm has use for only some of these.
    step.settings().ignore(
        {"caseSensitive", "minimalValue", "maximalValue", "separator", "outputvaluefield", "lookup"});
    Rows list = step.map(step.inputFrom(step["from"]), [&](StageBuilder &b) { prepareCandidate(b); });
    size_t width = step.input().layout.size();
    Rows rows = withKey(step, step.input(), [&](StageBuilder &b) {
      Ref text = textOf(b, step["mainstreamfield"]);
      return isPhonetic() ? soundKey(b, b.call(methods[algorithm], {text}), text) : text;
    });

    // Either way, the row's own fields lie between leading ones and those of the match.
    step.output(
        step.map(isPhonetic() ? lookUp(step, list, rows) : findClosest(list, rows), [&](StageBuilder &b) {
          std::span<const Field> all = b.input.fields;
          size_t leading = isPhonetic() ? 1 : 2;
          std::span<const Field> match = all.subspan(isPhonetic() ? leading + width : 0, 2);
          dropFields(b, leading);
          b.row.fields.resize(width);
          addNamedField(b, b.row, step["outputmatchfield"], match[0].value);
          if (wantsClosest && !step["outputvaluefield"].text().empty())
            addScore(b, match[1].value);
          for (const Field &field : all.subspan(width + (isPhonetic() ? 3 : 2)))
            b.row.add(field.meta, field.value);
        }));
  }

private:
  bool isPhonetic() const { return algorithm >= firstPhonetic; }

  /// The field's name may hold variables.
  Ref textOf(StageBuilder &b, const Setting &name) const {
    std::optional<size_t> position = b.row.indexOf(step.resolved(name));
    return valueAs(b, position ? b.row.fields[*position] : b.field(name), Type::String);
  }

  /// Its last field keeps a null text from matching a text without a sound.
  static Ref soundKey(StageBuilder &b, Ref sound, Ref text) {
    return makeKey(b, {unnamed(b, sound), unnamed(b, b.call("value.is_null", {text}))});
  }

  void prepareCandidate(StageBuilder &b) const {
    Ref text = b.call("value.or_else", {textOf(b, step["lookupfield"]), b.string("")});
    std::vector<Field> fields = {unnamed(b, text)};
    if (isPhonetic()) {
      Ref sound = b.call(methods[algorithm], {text});
      fields = {unnamed(b, soundKey(b, sound, text)), unnamed(b, text), unnamed(b, sound)};
    }
    if (wantsClosest || isPhonetic())
      for (const Setting &value : step["lookup"].all("value"))
        fields.emplace_back(materialize(b, b.field(value["name"]))).meta.name =
            value["rename"].textOr(value["name"].text());
    b.row.fields = std::move(fields);
  }

  Rows findClosest(const Rows &list, const Rows &rows) const {
    Attr settings =
        Attr::dict({{"measure", methods[algorithm]},
                    {"least", step["minimalValue"].text()},
                    {"most", step["maximalValue"].text()},
                    {"ignore_case", algorithm > needlemanWunsch || !step["caseSensitive"].flag()}});
    if (!wantsClosest)
      settings.set("separator", step["separator"].text());
    Layout results = {step.newField("", Type::String), step.newField("", Type::Number)};
    return step
        .addOperator("rows.closest", settings, {{list, 1, true}, {step.after(rows, list), 1}},
                     {{results, {1, 0}}})
        .front();
  }

  void addScore(StageBuilder &b, Ref score) const {
    if (algorithm <= needlemanWunsch)
      score = b.call("number.truncate", {score});
    if (algorithm == needlemanWunsch)
      score = b.call("integer.java_text", {score});
    FieldMeta &meta = addNamedField(b, b.row, step["outputvaluefield"], score);
    meta.length = algorithm < needlemanWunsch ? 10 : -1;
  }

  Step &step;
  const size_t algorithm = step["algorithm"].choice(algorithmNames);
  const bool wantsClosest = step["closervalue"].flag();
};

} // namespace

static void lowerFuzzyMatch(Step &step) { FuzzyMatch(step).lower(); }
KTRC_STEP(FuzzyMatch, lowerFuzzyMatch);

} // namespace ktrc::frontend
