// Makes `processRow` resumable where it reads all its rows in one loop, so that they need not be gathered:
//
//   before;                                  if (!$resumes) { before; }    // its variables become fields
//   while ((r = getRow()) != null)           r = getRow();
//     body;                                  $resumes = false;
//   after;                                   for (; r != null; { $resumes = true; return true; }) body;
//                                            after;
#include "frontend/java/syntax.h"

#include <algorithm>
#include <utility>

namespace ktrc::frontend::janino {

static bool isRowLoop(const Node &node) {
  if (node.kind != Kind::Loop || node.isPostfix || node[0].kind != Kind::Binary || node[0].text != "!=")
    return false;
  const Node &left = node[0][0], &right = node[0][1];
  return right.token == TokenKind::Keyword && right.text == "null" && left.kind == Kind::Assign &&
         left.text.empty() && left[0].kind == Kind::Name && left[1].kind == Kind::Call &&
         left[1].text == "getRow" && left[1][0].isEmpty();
}

static Node literal(bool value, size_t offset) {
  return {
      .kind = Kind::Literal, .offset = offset, .text = value ? "true" : "false", .token = TokenKind::Keyword};
}

static Node assignment(const std::string &name, Node value) {
  size_t offset = value.offset;
  return {Kind::Assign, offset, "", {{Kind::Name, offset, name}, std::move(value)}};
}

static void makeResumable(Source &source, std::vector<Node> &statements) {
  auto found = std::ranges::find_if(statements, isRowLoop);
  if (found == statements.end())
    return;
  Node loop = *found, read = loop[0][0];
  std::string row = read[0].text;
  size_t offset = loop.offset;

  std::vector<Node> rewritten;
  std::vector<FieldSyntax> fields;
  Node before{Kind::Block, offset};
  for (const Node &statement : std::span(statements.begin(), found)) {
    if (statement.kind == Kind::LocalClass || source.mentions(row, statement.offset, statement.end))
      return;
    if (statement.kind != Kind::Sequence) {
      before.children.push_back(statement);
      continue;
    }
    for (Node variable : statement.children) {
      Node initial = std::exchange(variable.children[0], {});
      auto isSame = [&](const FieldSyntax &field) { return field.node.text == variable.text; };
      if (std::ranges::any_of(source.body.fields, isSame) || isAmong(variable.text, "first data meta parent"))
        return;
      if (variable.text == row && (initial.isEmpty() || initial.kind == Kind::Literal)) {
        rewritten.push_back(variable);
        continue;
      }
      if (!initial.isEmpty())
        before.children.push_back(assignment(variable.text, initial));
      fields.push_back({{}, variable});
    }
  }

  Node pause{Kind::Sequence, offset};
  std::string flag = "$resumes";
  if (!before.children.empty()) {
    fields.push_back({{}, {Kind::Declare, offset, flag, {Node()}, {"boolean"}}});
    rewritten.push_back({Kind::If, offset, "", {{Kind::Name, offset, flag}, Node(), before}});
    rewritten.push_back(assignment(flag, literal(false, offset)));
    pause.children.push_back(assignment(flag, literal(true, offset)));
  }
  pause.children.push_back({Kind::Return, offset, "", {literal(true, offset)}});
  rewritten.push_back(read);
  // The row is now assigned before the loop, not in it.
  loop.offset = loop[0][1].offset;
  loop.children[0].children[0] = read[0];
  loop.children[2] = {Kind::Sequence, offset, "", {loop[2], pause}};
  rewritten.push_back(loop);
  rewritten.insert(rewritten.end(), found + 1, statements.end());
  statements = std::move(rewritten);
  source.body.fields.insert(source.body.fields.end(), fields.begin(), fields.end());
}

void makeRowLoopResumable(Source &source) {
  for (MethodSyntax &method : source.body.methods)
    if (method.name == "processRow" && method.parameters.size() == 2) {
      makeResumable(source, method.body.children);
      method.returnsEarly = true;
    }
}

} // namespace ktrc::frontend::janino
