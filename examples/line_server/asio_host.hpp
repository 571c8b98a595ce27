// Runs a Scheduler inside a Boost.Asio event loop. It takes a frame only when something is due.
#ifndef MOVENEXT_EXAMPLES_LINE_SERVER_ASIO_HOST_HPP
#define MOVENEXT_EXAMPLES_LINE_SERVER_ASIO_HOST_HPP

// clang-format off
#include <utility>  // older Asio uses std::exchange without it
// clang-format on
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <chrono>
#include <cmath>
#include <movenext/movenext.hpp>

namespace line_server {

// Destroy it only when the io_context no longer runs.
class AsioHost {
public:
    explicit AsioHost(boost::asio::io_context& io) : timer_(io) {
        scheduler.SetClock(Clock());
        scheduler.SetMaximumDeltaTime(std::chrono::hours(24));  // a long sleep is not a slow frame
        scheduler.SetWakeHandler([this, &io] { boost::asio::post(io, [this] { RunFrame(); }); });
    }

    movenext::Scheduler scheduler;

private:
    using Clock = std::chrono::steady_clock;

    void RunFrame() {
        scheduler.Tick();
        const std::chrono::duration<double> sleep(scheduler.TimeToNextDeadline());
        timer_.cancel();
        if (std::isinf(sleep.count())) return;
        timer_.expires_after(std::chrono::duration_cast<Clock::duration>(sleep));
        timer_.async_wait([this](boost::system::error_code cancelled) {
            if (!cancelled) RunFrame();
        });
    }

    boost::asio::steady_timer timer_;
};

}  // namespace line_server

#endif
