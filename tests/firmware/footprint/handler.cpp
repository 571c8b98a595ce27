// One handler written with boost::asio::coroutine and with Resumable. `handler WAY` runs one on this thread, and
// prints how many steps it took. `./dev footprint handler` has callgrind count the instructions in RunHandlers.
// In the echo loop each step begins a read or a write. In the post loop it only posts itself, the least that Asio does.
#include <boost/asio/coroutine.hpp>
#include <boost/asio/post.hpp>
#include <iostream>
#include <string>

#include "../../../examples/echo_server/echo.hpp"

namespace {

namespace asio = boost::asio;
using boost::system::error_code;
using echo::tcp;

constexpr int kSteps = 4000;

// clang-format off

struct AsioSession : asio::coroutine {
    explicit AsioSession(std::shared_ptr<echo::Connection> its) : connection(std::move(its)) {}
    void operator()(error_code error = {}, std::size_t size = 0) {
        echo::Connection& shared = *connection;
        BOOST_ASIO_CORO_REENTER(this) {
            while (!error) {
                BOOST_ASIO_CORO_YIELD shared.socket.async_read_some(asio::buffer(shared.data), std::move(*this));
                if (error) break;
                BOOST_ASIO_CORO_YIELD asio::async_write(shared.socket, asio::buffer(shared.data, size), std::move(*this));
            }
            shared.Close();
        }
    }
    std::shared_ptr<echo::Connection> connection;
};

struct AsioPoster : asio::coroutine {
    AsioPoster(asio::io_context& context, int& count) : io(&context), steps(&count) {}
    void operator()() {
        BOOST_ASIO_CORO_REENTER(this) {
            while (++*steps < kSteps) BOOST_ASIO_CORO_YIELD asio::post(*io, *this);
        }
    }
    asio::io_context* io;
    int* steps;
};

// clang-format on

struct Poster : movenext::Resumable<> {
    Poster(asio::io_context& context, int& count) : io(&context), steps(&count) {}
    void operator()() { Step(); }
    void Step() {
        CO_BEGIN_STEP()
        while (++*steps < kSteps) CO_HAND_OFF(asio::post(*io, std::move(*this)));
        CO_END
    }
    asio::io_context* io;
    int* steps;
};

__attribute__((noinline)) void RunHandlers(asio::io_context& io) { io.poll(); }

template <class Handler>
int Post() {
    asio::io_context io(1);
    int steps = 0;
    asio::post(io, Handler(io, steps));
    RunHandlers(io);
    return steps;
}

template <class Session>
int Echo() {
    asio::io_context io(1);
    tcp::acceptor acceptor(io, {asio::ip::address_v4::loopback(), 0});
    tcp::socket client(io);
    client.connect(acceptor.local_endpoint());
    std::atomic<int> open(0);
    Session(std::make_shared<echo::Connection>(acceptor.accept(), open))();
    int steps = 0;
    for (char sent = 0, got = 0; steps < kSteps && got == sent; steps += 2) {
        asio::write(client, asio::buffer(&++sent, 1));
        while (client.available() == 0) RunHandlers(io);
        asio::read(client, asio::buffer(&got, 1));
        sent %= 100, got %= 100;
    }
    client.close();
    io.run();
    return open == 0 ? steps : 0;
}

}  // namespace

int main(int count, char** arguments) {
    const std::string way = count == 2 ? arguments[1] : "";
    const int steps = way == "asio-echo"        ? Echo<AsioSession>()
                      : way == "resumable-echo" ? Echo<echo::Session>()
                      : way == "asio-post"      ? Post<AsioPoster>()
                      : way == "resumable-post" ? Post<Poster>()
                                                : 0;
    std::cout << steps << '\n';
    return steps == kSteps ? 0 : 1;
}
