#include "runtime/script/struct.h"

namespace ktrc {

static Type typeOfLetter(char letter) {
  return letter == 's'   ? Type::String
         : letter == 'o' ? Type::Object
         : letter == 'b' ? Type::Builder
                         : Type::Integer;
}

void ScriptStruct::trace(Collector &collector) {
  collector.moveItems(fields, layout.size(), layout.size());
  for (size_t i = 0; i < layout.size(); ++i)
    collector.visit(fields[i], typeOfLetter(layout[i]));
}

Str ScriptStruct::toString(Context &context) {
  return layout == "b" ? fields[0].text() : ScriptObject::toString(context);
}

Value ScriptStruct::keptField(Context &context, size_t index, Value value) const noexcept {
  if (layout[index] != 'b')
    return kept(context, value, typeOfLetter(layout[index]));
  // A builder leaves the heap only when it outgrows its room, so appending stays linear.
  if (value.object != fields[index].object) {
    char *room = objectArena(context).allocate(value.tag);
    value.text().copy(room, value.size);
    value.object = room;
  }
  return value;
}

} // namespace ktrc
