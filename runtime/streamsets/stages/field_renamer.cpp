// Field Renamer. Each mapping is a regular expression for a whole path. A renamed field goes last in its map.
#include "runtime/regex/regex.h"
#include "runtime/streamsets/stage.h"

#include <algorithm>
#include <deque>

namespace ktrc::streamsets {
namespace {

class FieldRenamer final : public Stage {
public:
  using Stage::Stage;

private:
  struct Mapping {
    Mapping(Str pattern, Str replacement)
        : pattern(pattern), replacement(replacement), regex(withLiteralIndexes(pattern)) {}

    Str pattern;
    Str replacement;
    Regex regex;
  };

  /// `[0]` is a list's index, not a class of characters.
  static std::string withLiteralIndexes(Str pattern) {
    static const Regex index(R"((?<!\\)\[(\d+|\(\\d[+*]?\))\])");
    Arena arena;
    return std::string(index.replace(arena, pattern, R"(\\[$1\\])"));
  }

  void prepare() override {
    for (const Attr &entry : settings["renameMapping"].items())
      mappings.emplace_back(text(entry["fromFieldExpression"]), text(entry["toFieldExpression"]));
    needsSource = text("nonExistingFromFieldHandling") == "TO_ERROR";
    needsOneMapping = text("multipleFromFieldsMatching") == "TO_ERROR";
    whenTaken = text("existingToFieldHandling");
  }

  void move(Arena &arena, Field &root, Str from, Str to) const {
    FieldPath source = parsePath(arena, from), target = parsePath(arena, to);
    const Field *value = findField(root, source);
    if (!value || pathText(arena, target) == from)
      return;
    if (findField(root, target) && whenTaken == "CONTINUE")
      return;
    if (findField(root, target) && whenTaken == "TO_ERROR")
      fail("cannot rename {} to {}, which exists", from, to);
    for (int number = 1; whenTaken == "APPEND_NUMBERS" && findField(root, target); ++number)
      target = parsePath(arena, to.ends_with('\'') ? fmt::format("{}{}'", to.substr(0, to.size() - 1), number)
                                                   : fmt::format("{}{}", to, number));
    root = rewriteFields(arena, root, [&](FieldPath path, const Field &field) -> std::optional<Field> {
      bool isSource = std::ranges::equal(source, path, [](const PathStep &a, const PathStep &b) {
        return a.name ? a.name == b.name : a.index == b.index;
      });
      return isSource ? std::nullopt : std::optional(field);
    });
    root = withField(arena, root, target, *value);
  }

  void process(Work &work, const Record &input) override {
    Arena &arena = work.context.arena;
    Record &record = input.edited(arena);
    std::span<bool> isUsed(arena.allocateArray<bool>(mappings.size()), mappings.size());
    std::ranges::fill(isUsed, false);
    for (const FoundField &field :
         findFields(arena, input.root, [](FieldPath path) { return !path.empty(); })) {
      TextBuilder target = TextBuilder::start(arena, 32);
      size_t count = 0;
      for (size_t i = 0; i < mappings.size(); ++i)
        if (Match match = mappings[i].regex.matchWhole(field.path)) {
          appendReplacement(arena, target, mappings[i].regex, match, mappings[i].replacement);
          isUsed[i] = true;
          ++count;
        }
      if (count > 1 && needsOneMapping)
        fail("the field {} matches more than one mapping", field.path);
      if (count == 1)
        move(arena, record.root, field.path, target.view());
    }
    if (auto unused = std::ranges::find(isUsed, false); needsSource && unused != isUsed.end())
      fail("the record has no field {} to rename", mappings[unused - isUsed.begin()].pattern);
    emit(work, record);
  }

  std::deque<Mapping> mappings;
  bool needsSource = false;
  bool needsOneMapping = false;
  Str whenTaken;
};

} // namespace

KTRC_OPERATOR(sdc_rename, FieldRenamer);

} // namespace ktrc::streamsets
