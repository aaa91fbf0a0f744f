// An element of a Kettle file. Reading one marks it consumed, and whatever stays unconsumed is reported, so
// no setting can be skipped in silence. As in Kettle, tags match in any case, and a missing one reads as
// empty.
#pragma once

#include "frontend/source/diagnostics.h"

#include <initializer_list>
#include <memory>

namespace ktrc::frontend {

class XmlDocument;

class Setting {
public:
  /// The first child with the tag. It need not exist.
  Setting operator[](std::string_view tag) const;
  std::vector<Setting> all(std::string_view tag) const;
  std::vector<Setting> children() const;

  bool exists() const { return element != nullptr; }
  std::string_view tag() const;
  /// The text, or else the nearest element that exists.
  Location location() const;
  /// The place of a byte of `text()`, through entities and CDATA. For diagnostics inside scripts.
  Location locationOfByte(size_t offset, size_t length = 1) const;

  std::string text() const;
  std::string textOr(std::string_view ifEmpty) const;
  /// Whether the text is Y, in any case.
  bool flag(bool ifEmpty = false) const;
  /// Reports text that is no whole number.
  int64_t integer(int64_t ifEmpty) const;
  /// The position of the text among the options, in any case. Reports any other text.
  size_t choice(std::span<const std::string_view> options, size_t ifEmpty = 0) const;
  size_t choice(std::initializer_list<std::string_view> options, size_t ifEmpty = 0) const;

  /// Declares that this element and all below it cannot change any result.
  void ignore() const;
  /// The same for the children with these tags.
  void ignore(std::initializer_list<std::string_view> tags) const;
  /// Reports each unconsumed element at or below this one, unless it is empty or N.
  void reportUnconsumed() const;

  void error(std::string_view id, std::string_view message) const;
  void warning(std::string_view id, std::string_view message) const;
  /// Reports "<subject> uses <what>, which ktrc does not support".
  void unsupported(std::string_view what) const;
  Diagnostics &diagnostics() const;

private:
  friend class XmlDocument;
  Setting(XmlDocument *document, void *element, void *nearest)
      : document(document), element(element), nearest(nearest) {}

  XmlDocument *document;
  void *element;
  void *nearest;
};

class XmlDocument {
public:
  /// Reports malformed XML, after which the root does not exist.
  XmlDocument(std::string path, std::string_view bytes, Diagnostics &diagnostics);
  XmlDocument(const XmlDocument &) = delete;
  ~XmlDocument();

  Setting root();
  const SourceFile &source() const { return file; }

private:
  friend class Setting;
  struct Tree;

  SourceFile file;
  Diagnostics &diagnostics;
  std::unique_ptr<Tree> tree;
};

} // namespace ktrc::frontend
