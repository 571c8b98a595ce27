// A server on four threads that sends back what it is sent. It listens on this machine only, on a free port.
#include <iostream>
#include <thread>
#include <vector>

#include "echo_server/echo.hpp"
// After the server, which includes what Asio forgets to.
#include <boost/asio/signal_set.hpp>

int main() {
    std::atomic<int> open(0);
    boost::asio::io_context io;
    echo::tcp::acceptor acceptor(io, {boost::asio::ip::address_v4::loopback(), 0});
    std::cout << "try: nc localhost " << acceptor.local_endpoint().port() << '\n' << std::flush;
    echo::Listener(acceptor, open).Step({}, nullptr);

    boost::asio::signal_set interrupt(io, SIGINT, SIGTERM);
    interrupt.async_wait([&io](echo::error_code /*error*/, int /*signal*/) { io.stop(); });
    std::vector<std::thread> threads(4);
    for (std::thread& thread : threads) thread = std::thread([&io] { io.run(); });
    for (std::thread& thread : threads) thread.join();
    std::cout << open << " connections were open\n";
}
