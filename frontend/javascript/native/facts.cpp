#include "frontend/javascript/native/facts.h"

#include <algorithm>

namespace ktrc::frontend::js {

Shapes::Shapes(std::initializer_list<Shape> shapes) : all(shapes) {
  hasFraction = any([](Shape shape) { return storageOf(shape) == Type::Number; });
}

bool Shapes::add(const Shapes &other) {
  size_t before = all.size() + hasFraction;
  all.insert(other.all.begin(), other.all.end());
  hasFraction |= other.hasFraction;
  return all.size() + hasFraction != before;
}

bool Shapes::any(FunctionRef<bool(Shape)> test) const { return std::ranges::any_of(all, test); }
bool Shapes::every(FunctionRef<bool(Shape)> test) const { return std::ranges::all_of(all, test); }

ContextId Facts::contextOf(Place call, const Node *callee) {
  return contexts.try_emplace({call, callee}, contexts.size() + 1).first->second;
}

VariableId Facts::variableOf(ContextId context, const std::string &name) {
  VariableId id = variableIds.try_emplace({context, name}, variableIds.size()).first->second;
  variables[id].name = name;
  variables[id].isGlobal = context == globalContext;
  return id;
}

Shape Facts::shapeOf(Kind kind, Type storage, Place place, const ShapeInfo &info) {
  auto serial = static_cast<uint32_t>(shapes.size() + 1);
  auto [found, isNew] = shapes.try_emplace({kind, place, info.name}, makeShape(kind, storage, serial));
  if (isNew)
    infos[serial] = info;
  return found->second;
}

} // namespace ktrc::frontend::js
