// Reporting failures to the error handler. Nothing here throws, and a report that the handler cannot take is printed.
#include <movenext/scheduler/scheduler.hpp>
#include "error_path.hpp"

namespace movenext {
namespace detail {
namespace {

// Builds the report and passes it to `read`. That is a callback because the message is valid only inside the catch
// block.
template <class Reader>
void WithReport(const char* name, const PendingError& error, Reader read MOVENEXT_DETAIL_PATH(= "")) {
    ErrorReport report = {};
    MOVENEXT_DETAIL_IF_HOSTED(report.path = path;)
    report.name = name;
    report.cause = error.cause;
#if MOVENEXT_DETAIL_EXCEPTIONS
    if (error.failure.Pending()) {
        report.exception = error.failure.Exception();
        report.cause = Cause::Exception;
        try {
            std::rethrow_exception(report.exception);
        } catch (const Error& thrown) {
            report.cause = thrown.Why();
            report.message = thrown.what();
            return read(report);
        } catch (const std::exception& thrown) {
            report.message = thrown.what();
            return read(report);
        } catch (...) {  // NOLINT(bugprone-empty-catch): it is reported below, with no text of its own
        }
    }
#endif
    if (!MOVENEXT_FREESTANDING) report.message = Describe(report.cause);
    read(report);
}

void Print(const ErrorReport& report) {
#if MOVENEXT_FREESTANDING
    (void)report;
#else
    (void)std::fprintf(stderr, "MoveNext: %s: %s\n%s", report.name, report.message, report.path);
#endif
}

#if MOVENEXT_FREESTANDING
Runner* latest_with_handler = nullptr;
const ErrorHandler* latest_handler = nullptr;
#endif

}  // namespace

#if MOVENEXT_FREESTANDING
ErrorHandler::~ErrorHandler() {
    if (latest_handler == this) latest_with_handler = nullptr;
}
#endif

Cause PendingError::Why() const {
    Cause why = cause;
    if (failure.Pending()) WithReport("", *this, [&why](const ErrorReport& report) { why = report.cause; });
    return why;
}

// The handler is uninstalled while it runs, so that a failure which it causes cannot call it again.
void Runner::Report(const char* name, const PendingError& error MOVENEXT_DETAIL_PATH()) noexcept {
    if (error_handler_ == nullptr) return WithReport(name, error, Print MOVENEXT_DETAIL_IF_HOSTED(, path));
    WatchForExit();
    const Call reporting(*this, nullptr);
    auto* const handler = Exchange<ErrorHandler*>(error_handler_, nullptr);
    MOVENEXT_DETAIL_TRY {
        WithReport(name, error,
                   [handler](const ErrorReport& report) { handler->Handle(report); } MOVENEXT_DETAIL_IF_HOSTED(, path));
    } MOVENEXT_DETAIL_CATCH_ALL {
        PendingError handler_error;
        handler_error.failure.Catch();
        WithReport(name, error, Print MOVENEXT_DETAIL_IF_HOSTED(, path));
        WithReport("the error handler", handler_error, Print);
    }
    if (error_handler_ != nullptr) return handler->Destroy();
    error_handler_ = handler;
}

void Runner::Report(const Record& record, const PendingError& error,
                    const Record* from MOVENEXT_DETAIL_UNUSED) noexcept {
    Report(NameOf(record), error MOVENEXT_DETAIL_IF_HOSTED(, PathOf(record, error, from).c_str()));
}

void Runner::ReportAnywhere(const char* name, const PendingError& error) noexcept {
#if MOVENEXT_FREESTANDING
    Runner* const runner = latest_with_handler;
#else
    Core* const core = Running().core;
    Runner* const runner = core != nullptr ? &core->runner : nullptr;
#endif
    runner != nullptr ? runner->Report(name, error) : WithReport(name, error, Print);
}

void Runner::ReportRoutine(Runner& runner, const Node<Yield>* routine, const char* name, const PendingError& error) {
    if (name == nullptr) name = routine != nullptr ? NameOfOutermost(*routine) : "StartCoroutine";
#if !MOVENEXT_FREESTANDING
    if (const Record* const starter = runner.InnermostRecord())
        return runner.Report(name, error, PathOf(*starter, error).c_str());
#endif
    runner.Report(name, error);
}

void Runner::SetErrorHandler(ErrorHandler& handler) {
    report_routine_.Enable();
#if MOVENEXT_FREESTANDING
    latest_with_handler = this;
    latest_handler = &handler;
#endif
    if (ErrorHandler* old = Exchange(error_handler_, &handler)) old->Destroy();
}

}  // namespace detail

void Scheduler::Install(detail::ErrorHandler* handler) {
    if (handler == nullptr) detail::Refuse(Cause::OutOfMemory);
    inside_.runner.SetErrorHandler(*handler);
}

}  // namespace movenext
