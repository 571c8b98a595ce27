// RunOnWorker, and futures that are yielded as they are.
#include <movenext/future.hpp>
#include <movenext/movenext.hpp>
#include <movenext/worker.hpp>
#include <thread>

#include "common/testing.hpp"

using namespace movenext;

namespace {

struct Workshop {
    Workshop() {
        scheduler.SetErrorHandler([this](const ErrorReport& report) { error = report.message; });
    }
    Coroutine Finish(const Coroutine& coroutine) {
        while (!coroutine.IsDone()) scheduler.Tick(0.01), std::this_thread::yield();
        return coroutine;
    }
    void operator()(std::function<void()> job) { jobs.push_back(std::move(job)); }

    std::string error;
    Scheduler scheduler;
    std::vector<std::function<void()>> jobs;
};

template <class Future>
Routine Await(const Future& future) {
    CO_BEGIN(Yield, CO_REF(future))
    CO_YIELD(future);
    CO_END
}

int Unbox(std::unique_ptr<int> box, int more) { return *box + more; }

}  // namespace

TEST_CASE_FIXTURE(Workshop, "a function runs on another thread, and its result arrives on this one") {
    std::thread::id worker = std::this_thread::get_id();
    Finish(scheduler.StartCoroutine(RunOnWorker([] { return std::this_thread::get_id(); }).Into(worker)));
    CHECK(worker != std::this_thread::get_id());
    int sum = 0;
    Finish(scheduler.StartCoroutine(RunOnWorker(Unbox, std::unique_ptr<int>(new int(2)), 3).Into(sum)));
    Finish(scheduler.StartCoroutine(RunOnWorker([](int& total) { total *= 2; }, std::ref(sum))));
    CHECK(sum == 10);
}

TEST_CASE_FIXTURE(Workshop, "the user's executor gets the job, which may outlast its waiter or be dropped") {
    std::size_t size = 0;
    const auto measure = [](const std::string& text) { return text.size(); };
    const Coroutine waiter = scheduler.StartCoroutine(RunOn(*this, measure, std::string(40, 'x')).Into(size));
    scheduler.Tick(0.01);
    REQUIRE((jobs.size() == 1 && !waiter.IsDone()));
    SUBCASE("run") {
        jobs[0]();
        CHECK((Finish(waiter).Status() == CoroutineStatus::Completed && size == 40));
    }
    SUBCASE("run after a stop") {
        waiter.Stop();
        jobs[0]();
        scheduler.Tick(0.01);
        CHECK(size == 0);
    }
    SUBCASE("dropped") {
        jobs.clear();
        CHECK(Finish(waiter).Why() == Cause::OperationAbandoned);
    }
}

TEST_CASE_FIXTURE(Workshop, "a future that is yielded keeps its result for get") {
    std::promise<int> promise;
    std::promise<void> signal;
    std::future<int> future = promise.get_future();
    const std::shared_future<void> shared = signal.get_future().share();
    const Coroutine first = scheduler.StartCoroutine(Await(future));
    const Coroutine second = scheduler.StartCoroutine(Await(shared));
    scheduler.Tick(0.01);
    CHECK((!first.IsDone() && !second.IsDone()));
    promise.set_value(7);
    signal.set_value();
    scheduler.Tick(0.01);
    CHECK((first.IsDone() && second.IsDone() && future.get() == 7));
}

#if MOVENEXT_DETAIL_EXCEPTIONS
namespace {

enum class Lent { Pointer, Reference, Capture, Local, Copy };

Routine Lend(Workshop& pool, Lent how, int number) {
    CO_BEGIN(Yield, CO_REF(pool), how, number)
    if (how == Lent::Pointer) CO_YIELD(RunOn(pool, [](int* at) { ++*at; }, &number));
    if (how == Lent::Reference) CO_YIELD(RunOn(pool, [](int& at) { ++at; }, std::ref(number)));
    if (how == Lent::Capture) CO_YIELD(RunOn(pool, [&] { ++number; }));
    if (how == Lent::Local) {
        int local = 0;
        pool.scheduler.StartCoroutine(RunOn(pool, [](int* at) { ++*at; }, &local));
    }
    if (how == Lent::Copy) CO_YIELD(RunOn(pool, [](Workshop*, int copy) { return copy; }, &pool, number).Discard());
    CO_END
}

}  // namespace

TEST_CASE_FIXTURE(Workshop, "a worker is not given a variable that a stop would free") {
    std::vector<Lent> refused = {Lent::Pointer, Lent::Reference, Lent::Local};
    if (MOVENEXT_DETAIL_CAN_IGNORE_PADDING(void*)) refused.push_back(Lent::Capture);
    for (const Lent how : refused) {
        CHECK(scheduler.StartCoroutine(Lend(*this, how, 1)).Why() == Cause::RefersToLocal);
        CHECK(error.find("a worker is given a reference") != std::string::npos);
    }
    CHECK(jobs.empty());
    CHECK_FALSE(scheduler.StartCoroutine(Lend(*this, Lent::Copy, 1)).IsDone());
    CHECK(jobs.size() == 1);
}

TEST_CASE_FIXTURE(Workshop, "an exception from a worker or a temporary future is thrown at the yield") {
    const auto fail = [] { throw std::runtime_error("no disk"); };
    const auto await = [](std::function<void()> work) -> Routine {
        CO_BEGIN(Yield, work)
        CO_YIELD(std::async(std::launch::async, work));
        CO_END
    };
    SUBCASE("a worker") { Finish(scheduler.StartCoroutine(RunOnWorker(fail))); }
    SUBCASE("a future") { Finish(scheduler.StartCoroutine(await(fail))); }
    CHECK(error == "no disk");
}
#endif
