// Running a function on another thread, and waiting for its result.
#ifndef MOVENEXT_CALLS_WORKER_HPP
#define MOVENEXT_CALLS_WORKER_HPP

#include <algorithm>
#include <chrono>
#include <functional>
#include <future>
#include <memory>
#include <movenext/machine/helper_feature.hpp>
#include <movenext/scheduler/task.hpp>
#include <movenext/scheduler/waits/async_operation.hpp>
#include <mutex>
#include <tuple>
#include <vector>

#if !MOVENEXT_FREESTANDING

namespace movenext {
namespace detail {

// The default executor. The program's exit waits for the threads that are still at work.
struct ThreadPerJob {
    void operator()(std::function<void()> job) const {
        static std::mutex mutex;
        static std::vector<std::future<void>> threads;
        const auto has_ended = [](const std::future<void>& thread) {
            return thread.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
        };
        const std::lock_guard<std::mutex> lock(mutex);
        threads.erase(std::remove_if(threads.begin(), threads.end(), has_ended), threads.end());
        // By value, so that the worker lets go of the job as it ends.
        const auto run = [](std::function<void()> own) { own(); };  // NOLINT(performance-unnecessary-value-param)
        threads.push_back(std::async(std::launch::async, run, std::move(job)));
    }
};

// A call with its own copies of the arguments, since its waiter may be stopped while it runs.
template <class Function, class... Arguments>
class WorkerCall {
public:
    using Result = Bare<decltype(std::ref(declval<Function&>())(declval<Arguments>()...))>;
    using Operation = If<is_same<Result, void>::value, AsyncOperation, AsyncResult<Result>>;

    explicit WorkerCall(Function function, Arguments... arguments)
        : function_(std::move(function)), arguments_(std::move(arguments)...) {}

    // The function and its arguments are destroyed on the worker, before the waiter can resume.
    static void Run(std::unique_ptr<WorkerCall> call, const Operation& operation) {
        AsyncState& state = *Access::Inside<const AsyncOperation>(operation).Get();
        state.End(AsyncState::kCompleted, [&] {
            const std::unique_ptr<WorkerCall> own = std::move(call);
            own->Store(state, typename IndicesBelow<sizeof...(Arguments)>::Type(), is_same<Result, void>());
        });
    }

private:
    template <size_t... Index>
    void Store(AsyncState& /*state*/, IndexList<Index...> /*indices*/, true_type /*is_void*/) {
        std::ref(function_)(std::move(std::get<Index>(arguments_))...);
    }
    template <size_t... Index>
    void Store(AsyncState& state, IndexList<Index...> /*indices*/, false_type /*is_void*/) {
        static_cast<AsyncValue<Result>&>(state).result.Emplace(
            std::ref(function_)(std::move(std::get<Index>(arguments_))...));
    }

    Function function_;
    std::tuple<Arguments...> arguments_;
};

// If the executor drops the job, the worker's copy of the operation goes with it, and that fails the waiter.
template <class Executor, class Call>
void Submit(Executor& executor, std::unique_ptr<Call> call, const typename Call::Operation& operation) {
    Access::Inside<const AsyncOperation>(operation)->name = "RunOnWorker";
    const auto shared = std::make_shared<std::unique_ptr<Call>>(std::move(call));
    executor(std::function<void()>([shared, operation] { Call::Run(std::move(*shared), operation); }));
}

template <class T>
struct IsReferenceWrapper : false_type {};
template <class T>
struct IsReferenceWrapper<std::reference_wrapper<T>> : true_type {};

// A stop frees a routine's variables while the worker runs on, so nothing that a worker is given may point at one.
template <class T>
bool RequireNoRoutineVariable(const T& given) {
    const size_t words = IsReferenceWrapper<T>::value ? 1 : AddressWords<T, Rank<0>>::value;
    for (size_t i = 0; i != words; ++i) {
        const uintptr_t word = WordsOf<T>::Reader()(RawAddressOf(given), i);
        const auto* const target = reinterpret_cast<const void*>(word);  // NOLINT(*-int-to-ptr)
        if (!MayBeListed(target) && !IsInRunningBody(target)) continue;
        Refuse(Cause::RefersToLocal,
               "a worker is given a reference to a variable of the routine, which a stop would free while the worker "
               "runs: pass a copy or a shared_ptr, and return the result");
    }
    return true;
}

struct WorkerAdvice {
    static const char* Text() { return "its function runs on another thread: try in a later frame"; }
};

template <class Executor, class Call, class Result = typename Call::Result, Require<!is_same<Result, void>::value> = 0>
Task<Result> RunOnWorker(OwnedOrBorrowed<Executor> executor, std::unique_ptr<Call> call) {
    AsyncResult<Result> operation;
    MOVENEXT_BEGIN_WITH(AdviceFeature<WorkerAdvice>, Returns<Result>, executor, call, operation)
    detail::Submit(executor.Get(), std::move(call), operation);
    MOVENEXT_YIELD(operation);
    MOVENEXT_YIELD(Return(std::move(operation.Result())));
    MOVENEXT_END
}

template <class Executor, class Call, Require<is_same<typename Call::Result, void>::value> = 0>
Routine RunOnWorker(OwnedOrBorrowed<Executor> executor, std::unique_ptr<Call> call) {
    AsyncOperation operation;
    MOVENEXT_BEGIN_WITH(AdviceFeature<WorkerAdvice>, Yield, executor, call, operation)
    detail::Submit(executor.Get(), std::move(call), operation);
    MOVENEXT_YIELD(operation);
    MOVENEXT_END
}

template <class Function, class... Arguments>
using WorkerTask = If<is_same<typename WorkerCall<Function, Arguments...>::Result, void>::value, Routine,
                      Task<typename WorkerCall<Function, Arguments...>::Result>>;

}  // namespace detail

// A Task that has `executor` run `function(arguments...)`, and gives its result or throws its exception. For a function
// with no result it is a Routine. The arguments are copied, as by std::thread. `executor` is called with a
// std::function<void()>, to run once on any thread; a named executor is borrowed.
template <class Executor, class Function, class... Arguments>
detail::WorkerTask<Function, Arguments...> RunOn(Executor&& executor, Function function, Arguments... arguments) {
    using Call = detail::WorkerCall<Function, Arguments...>;
    using Kept = detail::If<std::is_function<detail::Unreferenced<Executor>>::value,
                            typename std::decay<Executor>::type, Executor>;
    const bool checked[] = {detail::RequireNoRoutineVariable(function), detail::RequireNoRoutineVariable(arguments)...};
    (void)checked;
    std::unique_ptr<Call> call(new Call(std::move(function), std::move(arguments)...));
    return detail::RunOnWorker(detail::OwnedOrBorrowed<Kept>(std::forward<Executor>(executor), detail::Rank<0>()),
                               std::move(call));
}

// The same on a thread of its own.
template <class Function, class... Arguments>
detail::WorkerTask<Function, Arguments...> RunOnWorker(Function function, Arguments... arguments) {
    return movenext::RunOn(detail::ThreadPerJob(), std::move(function), std::move(arguments)...);
}

}  // namespace movenext

#endif

#endif
