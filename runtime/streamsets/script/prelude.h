// The part of a script's surroundings that is written in JavaScript: StreamSets' bindings, and the methods of
// the Java objects that Nashorn shows. `host` holds the native functions.
#pragma once

namespace ktrc::streamsets {

constexpr const char *prelude = R"js((function (host) {
  function methods(object, all) {
    for (var name in all)
      Object.defineProperty(object, name, {value: all[name], writable: true, configurable: true});
    return object;
  }
  var global = globalThis, keys = Object.keys, isOwn = Object.prototype.hasOwnProperty;

  methods(String.prototype, {
    contains(part) { return this.includes(part); },
    equals(other) { return String(this) === other; },
    equalsIgnoreCase(other) { return other !== null && this.toLowerCase() === String(other).toLowerCase(); },
    isEmpty() { return this.length === 0; },
    matches(pattern) { return new RegExp('^(?:' + pattern + ')$').test(this); },
    replaceAll(pattern, text) { return this.replace(new RegExp(pattern, 'g'), text); },
    replaceFirst(pattern, text) { return this.replace(new RegExp(pattern), text); },
  });

  if (!host.prototypes) {
    var map = methods(Object.create(host.missingKeys), {
      containsKey(key) { return isOwn.call(this, key); },
      get(key) { return isOwn.call(this, key) ? this[key] : null; },
      put(key, value) { var old = map.get.call(this, key); this[key] = value; return old; },
      putAll(other) { Object.assign(this, other); },
      remove(key) { var old = map.get.call(this, key); delete this[key]; return old; },
      clear() { keys(this).forEach(key => delete this[key]); },
      size() { return keys(this).length; },
      isEmpty() { return keys(this).length === 0; },
      keySet() { return Object.setPrototypeOf(keys(this), list); },
      values() { return Object.setPrototypeOf(Object.values(this), list); },
      toString() { return '{' + keys(this).map(key => key + '=' + this[key]).join(', ') + '}'; },
    });
    var list = methods(Object.create(Array.prototype), {
      add(first, second) { arguments.length > 1 ? this.splice(first, 0, second) : this.push(first); return true; },
      get(index) { return this[index]; },
      set(index, value) { var old = this[index]; this[index] = value; return old; },
      remove(index) { return this.splice(index, 1)[0]; },
      contains(value) { return this.includes(value); },
      size() { return this.length; },
      isEmpty() { return this.length === 0; },
      toString() { return '[' + this.map(String).join(', ') + ']'; },
    });
    var date = methods({}, {toString() { return host.dateText(this.getTime()); }});
    host.prototypes = {map, listMap: Object.create(map), list, date};
    host.state = Object.create(map);
    host.recordPrototype = Object.defineProperty({}, 'sdcRecord', {get() { host.refuse('sdcRecord'); }});
    host.adopt();
  }

  var log = {};
  ['error', 'warn', 'info', 'debug', 'trace'].forEach((name, level) => {
    log[name] = (text, ...values) =>
      host.log(level, String(text).replace(/\{\}/g, mark => values.length ? String(values.shift()) : mark));
  });
  var functions = {
    createRecord: host.createRecord,
    createEvent: host.createEvent,
    toEvent: host.toEvent,
    getFieldNull: host.getFieldNull,
    createMap: isListMap => Object.create(host.prototypes[isListMap ? 'listMap' : 'map']),
    pipelineParameters: () => host.parameters,
    isPreview: () => false,
    isStopped: host.isStopped,
  };
  var shared = {state: host.state, log, output: {write: host.write}, error: {write: host.reject}, records: null};
  Object.assign(global, shared, host.nulls, {
    sdc: Object.assign({userParams: host.userParams}, shared, functions, host.nulls),
    sdcFunctions: functions,
    load: host.load,
    print: (...values) => host.log(2, values.join(' ')),
  });
  if (host.hasShortNames)
    Object.assign(global, {out: shared.output, err: shared.error});
  for (let name of ['Java', 'java', 'javax', 'Packages', 'com', 'org'])
    global[name] = new Proxy({}, {get(target, member) { host.refuse(name + '.' + String(member)); }});
}))js";

} // namespace ktrc::streamsets
