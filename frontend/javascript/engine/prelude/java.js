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

const classes = create(null);
function findClass(name) {
  const type = classes[name] ?? host.findJavaClass(name);
  if (!type || classes[name]) return type;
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
