// Gson's tree. A number keeps the text that it was written with.
#pragma once

#include "runtime/java/util/map.h"

namespace ktrc::java {

struct JsonElement final : Managed<JsonElement> {
  /// Numbered as the recipes have them.
  enum Kind : uint8_t { Null, Boolean, Number, String, Array, Object };

  static JsonElement &make(Context &context, Kind kind, Str text = {});

  Str className() const override;
  void trace(Collector &collector) override;
  Str toString(Context &context) override;
  int32_t hashCode(Context &context) override;
  bool equals(Context &context, ScriptObject &other) override;

  Kind kind = Null;
  Str text;
  List *items = nullptr;
  Map *members = nullptr;
};

/// A Gson, or its builder, is a struct of these flags.
struct JsonStyle {
  bool isPretty = false;
  bool keepsNulls = true;
  bool escapesHtml = false;
};

/// Takes elements, boxes, maps, collections and arrays of objects.
Str jsonText(Context &context, ScriptObject *value, JsonStyle style);

/// Nesting is limited, so that hostile text cannot exhaust the stack.
constexpr size_t deepestJson = 2000;

} // namespace ktrc::java
