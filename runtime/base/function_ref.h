// A callback that borrows its callable: cheaper to compile and to call than std::function.
#pragma once

#include <type_traits>
#include <utility>

namespace ktrc {

template <class Signature>
class FunctionRef;

template <class Result, class... Parameters>
class FunctionRef<Result(Parameters...)> {
public:
  FunctionRef() = default;

  template <class Callable>
    requires(!std::is_same_v<std::remove_cvref_t<Callable>, FunctionRef> &&
             std::is_invocable_r_v<Result, Callable &, Parameters...>)
  FunctionRef(Callable &&callable)
      : target(const_cast<void *>(reinterpret_cast<const void *>(&callable))),
        trampoline([](void *target, Parameters... parameters) -> Result {
          auto &function = *reinterpret_cast<std::remove_reference_t<Callable> *>(target);
          return static_cast<Result>(function(std::forward<Parameters>(parameters)...));
        }) {}

  Result operator()(Parameters... parameters) const {
    return trampoline(target, std::forward<Parameters>(parameters)...);
  }
  explicit operator bool() const { return trampoline != nullptr; }

private:
  void *target = nullptr;
  Result (*trampoline)(void *, Parameters...) = nullptr;
};

} // namespace ktrc
