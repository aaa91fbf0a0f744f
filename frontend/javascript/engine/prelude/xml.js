// The common part of E4X. Namespaces count as part of a name.
//
// XML and XMLList are one thing here: a list of nodes behind a proxy. Since `x.name` is a child but
// `x.name()` a method, each list remembers the name that it was reached by, and can be called.
(function(host, global) {
const {Proxy, Symbol} = host;
const {String, TypeError} = global;
const parseTree = host.builtin("engine.xml_tree"), parseJson = JSON.parse;
const declaration = host.regex("^\\s*<\\?xml[^>]*>", ""),
      anonymous = host.regex("^\\s*<>([\\s\\S]*)</>\\s*$", "");
const inText = host.regex("[&<>]", "g"), inAttribute = host.regex('[&<"\n\r\t]', "g");
const inside = Symbol("inside");

// A node is {name, attributes, children} for an element, {name, value} for an attribute, and {value} for
// text.
const isElement = (node) => node.children !== undefined;
const isText = (node) => node.name === undefined;
const localName = (node) => node.name?.slice(node.name.indexOf(":") + 1) ?? null;
const gather = (nodes, select) => [].concat(...nodes.map(select));
const listOf = (value) => (typeof value == "function" ? value[inside] : undefined);

function adopt(parent, nodes) {
  for (const node of nodes) node.parent = parent;
  return nodes;
}

function nodeFrom([name, pairs, ...content]) {
  const node = {name, attributes: [], children: []};
  for (let i = 0; i < pairs.length; i += 2)
    node.attributes.push({name: pairs[i], value: pairs[i + 1], parent: node});
  let text = "";
  for (const item of [...content, null]) {
    if (typeof item == "string") {
      text += item;
      continue;
    }
    node.children.push(
        ...adopt(node, [...(text.trim() ? [{value: text.trim()}] : []), ...(item ? [nodeFrom(item)] : [])]));
    text = "";
  }
  return node;
}

function parse(value) {
  const text = String(value ?? "").replace(declaration, "").replace(anonymous, "$1");
  return adopt(undefined, nodeFrom(parseJson(parseTree(`<root>${text}</root>`))).children);
}

const copyOf = (node) => isElement(node) ? parse(markupOf(node))[0] : {name: node.name, value: node.value};
const escaped = (text, special) => String(text).replace(
    special, (c) => ({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"})[c] ?? `&#${c.charCodeAt(0)};`);
const escapeText = (text) => escaped(text, inText), escapeAttribute = (text) => escaped(text, inAttribute);

function markupOf(node, indent = "") {
  if (!isElement(node)) return isText(node) ? indent + escapeText(node.value) : escapeAttribute(node.value);
  const start =
      `${indent}<${node.name}${node.attributes.map((each) => ` ${each.name}="${markupOf(each)}"`).join("")}`;
  if (node.children.length == 0) return start + "/>";
  if (node.children.length == 1 && isText(node.children[0]))
    return `${start}>${markupOf(node.children[0])}</${node.name}>`;
  return `${start}>\n${node.children.map((child) => markupOf(child, indent + "  ") + "\n").join("")}${
      indent}</${node.name}>`;
}

const isSimple = (nodes) => nodes.length == 1 ? !nodes[0].children?.some(isElement) : !nodes.some(isElement);
const toMarkup = (nodes) => nodes.map((node) => markupOf(node)).join("\n");
const toText = (nodes) =>
    isSimple(nodes) ? nodes.map((node) => node.value ?? toText(node.children)).join("") : toMarkup(nodes);
const contentFrom = (value) =>
    listOf(value)?.nodes.map((node) => isElement(node) && !node.parent ? node : copyOf(node)) ??
    [{value: String(value)}];

function select(nodes, key) {
  const isAttribute = key[0] == "@", name = key.slice(isAttribute ? 1 : 0);
  return gather(nodes, (node) => (isAttribute ? node.attributes : node.children) ?? [])
      .filter((node) => name == "*" || node.name == name);
}

function descendants(nodes, key) {
  return gather(
      nodes,
      (node) =>
          [...(key[0] == "@" ? select([node], key) : []),
           ...gather(
               node.children ?? [],
               (child) =>
                   [...(key == "*" || child.name == key ? [child] : []), ...descendants([child], key)]),
  ]);
}

function remove(node) {
  const siblings = isElement(node) || isText(node) ? node.parent?.children : node.parent?.attributes;
  siblings?.splice(siblings.indexOf(node), 1);
}

// The one element of a list, which is made if the list was reached by a name that is not there yet.
function onlyElement(list) {
  if (list.nodes.length == 0 && list.from) {
    const parent = onlyElement(list.from);
    parent.children.push(...adopt(parent, list.nodes = [{name: list.key, attributes: [], children: []}]));
  }
  if (list.nodes.length != 1 || !isElement(list.nodes[0]))
    throw new TypeError(`one XML element is needed, but the list has ${list.nodes.length} items`);
  return list.nodes[0];
}

function store(list, key, value) {
  if (isIndex(key)) host.refuse("ktrc does not support assigning to an item of an XML list; use appendChild");
  const element = onlyElement(list), [first, ...others] = select([element], key);
  others.forEach(remove);
  if (key[0] == "@") {
    (first ?? element.attributes[element.attributes.push({name: key.slice(1), parent: element}) - 1]).value =
        String(value);
  } else if (listOf(value)?.nodes.some(isElement)) {
    element.children.splice(
        first ? element.children.indexOf(first) : element.children.length, first ? 1 : 0,
        ...adopt(element, contentFrom(value)));
  } else {
    const child = first ?? onlyElement({nodes: [], from: list, key});
    child.children = adopt(child, [{value: String(value)}]);
  }
}

function insert(list, value, atEnd) {
  const element = onlyElement(list);
  element.children.splice(atEnd ? element.children.length : 0, 0, ...adopt(element, contentFrom(value)));
  return wrap([element]);
}

// Each takes the list first.
const methods = {
  __proto__: null,
  appendChild: (list, value) => insert(list, value, true),
  prependChild: (list, value) => insert(list, value, false),
  attribute: ({nodes}, name) => wrap(select(nodes, "@" + name)),
  attributes: ({nodes}) => wrap(select(nodes, "@*")),
  child: ({nodes}, key) => wrap(
      isIndex(key) ? gather(nodes, (node) => node.children?.slice(key, +key + 1) ?? [])
                   : select(nodes, String(key))),
  children: ({nodes}) => wrap(select(nodes, "*")),
  copy: ({nodes}) => wrap(nodes.map(copyOf)),
  descendants: ({nodes}, key = "*") => wrap(descendants(nodes, String(key))),
  elements: ({nodes}, name = "*") => wrap(select(nodes, String(name)).filter(isElement)),
  hasComplexContent: ({nodes}) => !isSimple(nodes),
  hasOwnProperty: ({nodes}, key) => select(nodes, String(key)).length > 0,
  hasSimpleContent: ({nodes}) => isSimple(nodes),
  length: ({nodes}) => nodes.length,
  localName: ({nodes}) => localName(nodes[0]),
  name: ({nodes}) => nodes[0].name ?? null,
  nodeKind: ({nodes: [node]}) => isElement(node) ? "element"
      : isText(node)                             ? "text"
                                                 : "attribute",
  parent: ({nodes}) => nodes[0]?.parent && wrap([nodes[0].parent]),
  text: ({nodes}) => wrap(select(nodes, "*").filter(isText)),
  toString: ({nodes}) => toText(nodes),
  toXMLString: ({nodes}) => toMarkup(nodes),
  valueOf: ({nodes}) => wrap(nodes),
  $filter: ({nodes}, test) => wrap(nodes.filter((node) => test(wrap([node])))),
  // Within a filter, the names of children come before those of variables.
  $scope: ({nodes}) => new Proxy({}, {
    has: (_, key) => key != "$item" && select(nodes, key).length > 0,
    get: (_, key) => typeof key == "string" ? wrap(select(nodes, key)) : undefined,
  }),
};

const isIndex = (key) => String(key >>> 0) == key;
const handler = {
  get({list}, key) {
    if (typeof key != "string")
      return key == inside ? list : key == Symbol.toPrimitive ? () => toText(list.nodes) : undefined;
    if (isIndex(key)) return list.nodes[key] && wrap([list.nodes[key]]);
    return wrap(select(list.nodes, key), list, key);
  },
  set: ({list}, key, value) => (store(list, key, value), true),
  has: ({list}, key) => isIndex(key) ? key < list.nodes.length : select(list.nodes, key).length > 0,
  deleteProperty: ({list}, key) =>
      ((isIndex(key) ? list.nodes.slice(key, +key + 1) : select(list.nodes, key)).forEach(remove), true),
  ownKeys: ({list}) => list.nodes.map((_, index) => String(index)),
  getOwnPropertyDescriptor: ({list}, key) =>
      list.nodes[key] && {value: wrap([list.nodes[key]]), enumerable: true, configurable: true},
  apply({list: {from, key}}, self, given) {
    if (methods[key]) return methods[key](from, ...given);
    if (!isSimple(from.nodes) || !String.prototype[key])
      host.refuse(`ktrc does not support the method \`${key}\` of XML`);
    return toText(from.nodes)[key](...given);
  },
};

function wrap(nodes, from, key) {
  const callable = () => {};
  callable.list = {nodes, from, key};
  return new Proxy(callable, handler);
}

function XML(value) { return wrap(listOf(value)?.nodes.map(copyOf) ?? parse(value)); }
Object.defineProperty(XML, Symbol.hasInstance, {value: (value) => listOf(value) !== undefined});
host.define(global, {XML, XMLList: XML});

host.xmlLiteral = (parts) => wrap(parse(parts.join("")));
host.xmlContent = (value) => listOf(value)?.nodes.map((node) => markupOf(node)).join("") ?? escapeText(value);
host.xmlInTag = (before, value) =>
    before.trim().slice(-1) == "=" ? `"${escapeAttribute(value)}"` : String(value);
})($ktrc, this);
