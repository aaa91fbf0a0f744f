// Java's packages and exceptions. Classes and their objects come from runtime/quickjs/java_classes.cpp.
(function(host, global) {
const {Proxy, Symbol} = host;
const {create, defineProperty} = Object;
const {Error} = global;
const setPrototype = Object.getOwnPropertyDescriptor(Object.prototype, "__proto__").set;
const className = Symbol("className");
const simpleName = (name) => name.slice(name.lastIndexOf(".") + 1);

host.finishJavaPrototype = (prototype) =>
    defineProperty(prototype, Symbol.toPrimitive, {value: host.javaToPrimitive});

// Looks members up when they are first asked for, and then keeps them.
function withMembersFrom(owner, find, fallback) {
  setPrototype.call(owner, new Proxy(fallback, {
                      get(_, name) {
                        const member = typeof name == "string" ? find(name) : undefined;
                        return member ? defineProperty(owner, name, {value: member})[name] : fallback[name];
                      },
                    }));
  return owner;
}

// What calls back into the script is written here, and listed in java_checks.cpp.
const comparing = (order) => !order ? (a, b) => a.compareTo(b)
    : typeof order == "function"    ? order
                                    : (a, b) => order.compare(a, b);
function sortWith(items, order) {
  const sorted = [].slice.call(items).sort(comparing(order));
  sorted.forEach((item, i) => { items[i] = item; });
  return items;
}
function overload(type, name, count, method) {
  const others = type[name];
  defineProperty(type, name, {value: (...all) => (all.length == count ? method : others)(...all)});
}
const primitives = {Boolean: "boolean", Byte: "byte", Character: "char", Double: "double", Float: "float",
                    Integer: "int", Long: "long", Short: "short"};
const scriptedClasses = {
  __proto__: null,
  "java.util.Comparator": () => function(methods) { return {compare: comparing(methods)}; },
  "java.lang.reflect.Array": () => ({
    newInstance(type, length) {
      const name = type[className];
      const initial = name == "boolean" ? false : name.indexOf(".") > 0 ? null : 0;
      const items = [];
      while (items.length < length) items.push(initial);
      return host.makeJavaArray(name, items);
    },
  }),
};
const extensions = {
  __proto__: null,
  "java.lang.String": (type) => host.define(type, {
    CASE_INSENSITIVE_ORDER: {compare: (a, b) => host.javaString(a).compareToIgnoreCase(b)},
  }),
  "java.util.Arrays": (type) => overload(type, "sort", 2, (items, order) => void sortWith(items, order)),
  "java.util.Collections"(type) {
    const best = (sign) => (items, order) =>
        [].reduce.call(items.toArray(), (a, b) => sign * comparing(order)(b, a) > 0 ? b : a);
    overload(type, "max", 2, best(1));
    overload(type, "min", 2, best(-1));
    overload(type, "sort", 2,
             (list, order) => [].forEach.call(sortWith(list.toArray(), order), (item, i) => list.set(i, item)));
    host.define(type, {reverseOrder: (order) => ({compare: (a, b) => comparing(order)(b, a)})});
  },
};
for (const box in primitives)
  extensions[`java.lang.${box}`] = (type) => host.define(type, {TYPE: {[className]: primitives[box]}});

const classes = create(null);
function findClass(name) {
  const type = classes[name] ?? scriptedClasses[name]?.() ?? host.findJavaClass(name);
  if (!type || classes[name]) return type;
  extensions[name]?.(type);
  type[className] = name;
  defineProperty(type, Symbol.toPrimitive, {value: () => `[JavaClass ${name}]`});
  defineProperty(type, Symbol.hasInstance, {
    value: (object) => host.isSubclass(host.javaClassOf(object) ?? object?.javaClassName, name),
  });
  return classes[name] = withMembersFrom(type, (inner) => findClass(`${name}.${inner}`), create(null));
}

// Any name that is no class is a package, so a missing class shows only when it is used.
function makePackage(name) {
  const prefix = name && name + ".";
  const stub = function() {
    host.refuse(`ktrc lacks the Java class or member \`${name}\`; use --classpath with its jar, or --jvm`);
  };
  delete stub.name;
  delete stub.length;
  defineProperty(stub, Symbol.toPrimitive, {value: () => `[JavaPackage ${name}]`});
  return withMembersFrom(
      stub, (member) => findClass(prefix + member) ?? makePackage(prefix + member), create(null));
}

const Packages = makePackage("");
host.define(global, {Packages});
for (const name of ["java", "javax", "org", "com", "edu", "net"])
  host.define(global, {[name]: Packages[name]});

host.define(global, {
  JavaImporter: function(...imported) {
    const find = (name) => {
      for (const each of imported) {
        const type = each[className] ? each : each[name];
        if (type[className] && simpleName(type[className]) == name) return type;
      }
    };
    const methods = {importClass: (...more) => void imported.push(...more)};
    methods.importPackage = methods.importClass;
    const isOwn = (name) => name == "importClass" || name == "importPackage";
    return new Proxy({}, {
      has: (_, name) => isOwn(name) || find(name) !== undefined,
      get: (_, name) => isOwn(name) ? methods[name]
          : typeof name == "string" ? find(name)
                                    : undefined,
    });
  },
});

host.makeJavaException = (kind, message) => {
  const text = message ? `${kind}: ${message}` : kind;
  const getMessage = () => host.javaString(message || null);
  const javaException = {};
  host.define(javaException, {
    javaClassName: kind,
    message: getMessage(),
    getMessage,
    getLocalizedMessage: getMessage,
    getCause: () => null,
    getClass: () =>
        ({getName: () => host.javaString(kind), getSimpleName: () => host.javaString(simpleName(kind))}),
    printStackTrace() {},
    toString: () => text,
  });
  const error = new Error(text);
  host.define(error, {name: "JavaException", javaException});
  return error;
};
})($ktrc, this);
